import { useQuery } from "@tanstack/react-query";
import { CircleAlert } from "lucide-react";
import { api, reply } from "@/api/client";
import type { components } from "@/api/schema";
import { useAction } from "@/api/useAction";
import { useDraft } from "@/ui/drafts";
import { Form } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { Notice } from "@/ui/Notice";
import { Section } from "@/ui/Page";
import { SaveBar } from "@/ui/SaveBar";
import { Loaded } from "@/ui/states";

export function Tracing() {
  const query = useQuery({
    queryKey: ["instance", "tracing"],
    queryFn: () => reply(api.GET("/api/instance/tracing")),
    // No event tells of a failed delivery.
    gcTime: 0,
  });
  return (
    <Section title="Plugin tracing" description="Sends the timings of plugins’ calls to an OpenTelemetry collector.">
      <Loaded query={query} what="the tracing settings">
        {(state) => <TracingForm state={state} />}
      </Loaded>
    </Section>
  );
}

function TracingForm({ state }: { state: components["schemas"]["TraceState"] }) {
  const draft = useDraft("tracing", { endpoint: state.endpoint });
  const save = useAction(() => reply(api.PUT("/api/instance/tracing", { body: draft.value })), {
    inline: true,
    onDone: draft.clear,
  });
  return (
    <Form onSubmit={save.run} busy={save.busy} className="card space-y-3 p-4 wrap-anywhere">
      <TextField
        label="OTLP endpoint"
        literal
        placeholder="http://localhost:4318"
        hint={
          state.fromEnvironment
            ? `While this is empty they go to ${state.fromEnvironment}, which the app was started with.`
            : "OTLP over HTTP. While this is empty, nothing is sent."
        }
        value={draft.value.endpoint}
        onChange={(event) => draft.change({ endpoint: event.target.value })}
      />
      {state.problem && (
        <Notice tone="warn" icon={CircleAlert} title="The latest timings weren’t delivered">
          <p>{state.problem}</p>
        </Notice>
      )}
      <SaveBar draft={draft} save={save} />
    </Form>
  );
}
