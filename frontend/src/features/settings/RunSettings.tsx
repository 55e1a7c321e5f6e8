import { api, reply } from "@/api/client";
import type { Instance } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useDraft } from "@/ui/drafts";
import { Form } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { Section } from "@/ui/Page";
import { SaveBar } from "@/ui/SaveBar";

export function RunSettings({ instance }: { instance: Instance }) {
  const draft = useDraft("runs", {
    cap: String(instance.maxConcurrentRuns),
    unattended: String(instance.maxUnattendedRuns),
  });
  const save = useAction(
    () => {
      const body = { maxConcurrentRuns: Number(draft.value.cap), maxUnattendedRuns: Number(draft.value.unattended) };
      return reply(api.PATCH("/api/instance", { body }));
    },
    { inline: true, onDone: draft.clear },
  );
  return (
    <Section title="Runs">
      <Form onSubmit={save.run} busy={save.busy} className="card space-y-4 p-4">
        <TextField
          label="Most runs at once"
          type="number"
          required
          min={1}
          max={200}
          hint="For all companies together. Further tasks wait their turn."
          value={draft.value.cap}
          onChange={(event) => draft.change({ cap: event.target.value })}
          className="[&>input]:w-28"
        />
        <TextField
          label="Most rounds without you"
          type="number"
          required
          min={1}
          max={1000}
          hint="How often agents may set each other going on one task, hand on to a new task, or hire, before you are asked. All the work that follows from one word of yours may take ten times as many runs."
          value={draft.value.unattended}
          onChange={(event) => draft.change({ unattended: event.target.value })}
          className="[&>input]:w-28"
        />
        <SaveBar draft={draft} save={save} />
      </Form>
    </Section>
  );
}
