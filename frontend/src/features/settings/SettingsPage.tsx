import { useQuery } from "@tanstack/react-query";
import { api, inCompany, reply } from "@/api/client";
import { instanceQuery } from "@/api/queries";
import type { Instance } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { ProgramList } from "@/features/programs/ProgramList";
import { Secrets } from "@/features/secrets/Secrets";
import { ExportSection } from "@/features/transfer/ExportSection";
import { useDraft } from "@/ui/drafts";
import { Form } from "@/ui/Form";
import { Field, TextArea, TextField } from "@/ui/fields";
import { Column, Page, Section } from "@/ui/Page";
import { SaveBar } from "@/ui/SaveBar";
import { Loaded } from "@/ui/states";
import { Closing } from "./Closing";
import { Oversight } from "./Oversight";
import { PriceTable } from "./PriceTable";
import { RunSettings } from "./RunSettings";

export function SettingsPage() {
  return (
    <Page title="Settings">
      <Column>
        <CompanySettings />
        <Oversight />
        <Secrets />
        <Loaded query={useQuery(instanceQuery)} what="this computer’s settings">
          {(instance) => (
            <>
              <RunSettings instance={instance} />
              <About instance={instance} />
            </>
          )}
        </Loaded>
        <PriceTable />
        <ExportSection />
        <Closing />
      </Column>
    </Page>
  );
}

function CompanySettings() {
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
    <Section title="Company">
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

function About({ instance }: { instance: Instance }) {
  const facts = [
    ["Version", instance.version],
    ["Data folder", instance.dataDir],
  ];
  return (
    <Section title="This computer">
      <dl className="card divide-y">
        {facts.map(([label, value]) => (
          <div key={label} className="flex gap-4 px-4 py-2.5">
            <dt className="w-24 shrink-0 text-muted">{label}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
      </dl>
      <div className="card">
        <ProgramList programs={instance.programs} />
      </div>
    </Section>
  );
}
