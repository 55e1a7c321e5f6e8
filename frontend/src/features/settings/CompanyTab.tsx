import { api, inCompany, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { Secrets } from "@/features/secrets/Secrets";
import { ExportSection } from "@/features/transfer/ExportSection";
import { useDraft } from "@/ui/drafts";
import { Form } from "@/ui/Form";
import { Field, TextArea, TextField } from "@/ui/fields";
import { Section } from "@/ui/Page";
import { SaveBar } from "@/ui/SaveBar";
import { Closing } from "./Closing";
import { Oversight } from "./Oversight";
import { RunnerTools } from "./RunnerTools";

export function CompanyTab() {
  return (
    <>
      <Profile />
      <Oversight />
      <RunnerTools companyId={useCompany().id} />
      <Secrets />
      <ExportSection />
      <Closing />
    </>
  );
}

function Profile() {
  const company = useCompany();
  const draft = useDraft(`company:${company.id}`, { name: company.name, description: company.description ?? "" });
  const save = useAction(
    () => {
      const body = { name: draft.value.name.trim(), description: draft.value.description.trim() || null };
      return reply(api.PATCH("/api/companies/{companyId}", { ...inCompany(company.id), body }));
    },
    { inline: true, onDone: draft.clear },
  );
  return (
    <Section title="Profile">
      <Form onSubmit={save.run} busy={save.busy} className="card space-y-4 p-4">
        <TextField
          label="Company name"
          required
          value={draft.value.name}
          onChange={(event) => draft.change({ name: event.target.value })}
        />
        <Field label="What it does" hint="Agents read this with every task.">
          {(control) => (
            <TextArea
              {...control}
              value={draft.value.description}
              onChange={(event) => draft.change({ description: event.target.value })}
              className="control min-h-16 py-2"
            />
          )}
        </Field>
        <SaveBar draft={draft} save={save} />
      </Form>
    </Section>
  );
}
