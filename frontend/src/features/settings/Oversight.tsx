import { api, inCompany, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { useDraft } from "@/ui/drafts";
import { Form } from "@/ui/Form";
import { Choices, TextField } from "@/ui/fields";
import { dollars } from "@/ui/format";
import { Section } from "@/ui/Page";
import { SaveBar } from "@/ui/SaveBar";

const HIRING = [
  {
    value: "free",
    label: "Agents hire freely",
    detail: "You are asked only if a hire could do more than its manager.",
  },
  {
    value: "approved",
    label: "Hires need my approval",
    detail: "Each new agent waits for you, in the task that hired it.",
  },
];

/** What the company's agents may do without the board. */
export function Oversight() {
  const company = useCompany();
  const draft = useDraft(`oversight:${company.id}`, {
    hiring: company.requireBoardApprovalForNewAgents ? "approved" : "free",
    budget: company.budgetMonthlyCents > 0 ? String(company.budgetMonthlyCents / 100) : "",
  });
  const save = useAction(
    () => {
      const body = {
        requireBoardApprovalForNewAgents: draft.value.hiring === "approved",
        budgetMonthlyCents: Math.round(Number(draft.value.budget) * 100),
      };
      return reply(api.PATCH("/api/companies/{companyId}", { ...inCompany(company.id), body }));
    },
    { inline: true, onDone: draft.clear },
  );
  return (
    <Section title="Hiring and spending">
      <Form onSubmit={save.run} busy={save.busy} className="card space-y-4 p-4">
        <Choices
          label="Hiring"
          sideBySide
          options={HIRING}
          value={draft.value.hiring}
          onChange={(hiring) => draft.change({ hiring })}
        />
        <TextField
          label="Monthly budget, in dollars"
          type="number"
          min={0.01}
          step="0.01"
          placeholder="No limit"
          hint={`Work on API keys stops when it is reached. ${dollars(company.spentMonthlyCents / 100)} has been spent this month.`}
          value={draft.value.budget}
          onChange={(event) => draft.change({ budget: event.target.value })}
          className="[&>input]:w-28"
        />
        <SaveBar draft={draft} save={save} />
      </Form>
    </Section>
  );
}
