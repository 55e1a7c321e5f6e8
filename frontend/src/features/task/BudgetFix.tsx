import { useState } from "react";
import { api, inCompany, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Form, FormError } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { dollars } from "@/ui/format";

/** Raises the company's monthly budget, which resumes every task that it stopped. */
export function BudgetFix() {
  const { id, budgetMonthlyCents: budget, spentMonthlyCents: spent } = useCompany();
  const reached = Math.max(budget, spent);
  const [amount, setAmount] = useState(String(Math.ceil((reached * 1.5) / 100) || 1));
  const raise = useAction(
    () => {
      const body = { budgetMonthlyCents: Math.round(Number(amount) * 100) };
      return reply(api.PATCH("/api/companies/{companyId}", { ...inCompany(id), body }));
    },
    { inline: true },
  );
  return (
    <Form onSubmit={raise.run} busy={raise.busy} className="space-y-3">
      <p>
        {dollars(spent / 100)} of {dollars(budget / 100)} has been spent this month.
      </p>
      <div className="flex flex-wrap items-end gap-2">
        <TextField
          label="Monthly budget, in dollars"
          type="number"
          required
          min={(reached + 1) / 100}
          step="0.01"
          value={amount}
          onChange={(event) => setAmount(event.target.value)}
          className="w-44 text-ink [&>input]:h-8"
        />
        <Button type="submit" variant="primary" busy={raise.busy}>
          Raise the budget
        </Button>
      </div>
      <FormError error={raise.error} />
    </Form>
  );
}
