import { type ReactNode, useState } from "react";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { Form, FormError } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { type Policy, setAmount } from "./queries";
import { amountField, fromTyped, METRICS, nameOf, toTyped } from "./vocabulary";

/** Raises a budget, which resumes all that it stopped. The children are other ways to answer. */
export function RaiseForm({ policy, children }: { policy: Policy; children?: ReactNode }) {
  const { metric } = policy;
  const { scale, unit, noun } = METRICS[metric];
  const reached = Math.max(policy.amount, policy.observedAmount);
  const [typed, setTyped] = useState<string>();
  const amount = typed ?? toTyped(metric, Math.ceil((reached * 1.5) / scale) * scale);
  const raise = useAction(() => setAmount(policy, fromTyped(metric, amount)), { inline: true });
  return (
    <Form onSubmit={raise.run} busy={raise.busy} className="space-y-3">
      <div className="flex flex-wrap items-end gap-2">
        <TextField
          label={metric === "billed_cents" ? `${nameOf(policy)}, in ${unit}` : nameOf(policy)}
          {...amountField(metric, reached)}
          value={amount}
          onChange={(event) => setTyped(event.target.value)}
          className="w-44 text-ink [&>input]:h-8"
        />
        <Button type="submit" variant="primary" busy={raise.busy}>
          Raise the {noun}
        </Button>
        {children}
      </div>
      <FormError error={raise.error} />
    </Form>
  );
}
