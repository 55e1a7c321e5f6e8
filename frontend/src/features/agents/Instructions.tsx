import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import type { Agent } from "@/api/types";
import { useAction } from "@/api/useAction";
import { useDraft } from "@/ui/drafts";
import { Form } from "@/ui/Form";
import { Field, SelectField, TextArea } from "@/ui/fields";
import { SaveBar } from "@/ui/SaveBar";
import { Loaded } from "@/ui/states";

export function Instructions({ agent }: { agent: Agent }) {
  const [chosen, setChosen] = useState<string>();
  const bundle = useQuery({
    queryKey: ["agents", agent.id, "instructions"],
    queryFn: () => reply(api.GET("/api/agents/{id}/instructions-bundle", byId(agent.id))),
    // These are real files, which can change with no event.
    gcTime: 0,
  });
  return (
    <Loaded query={bundle} what="the instructions">
      {({ entryFile, files }) => {
        const path = chosen ?? entryFile;
        return (
          <div className="space-y-4">
            {files.length > 1 && (
              <SelectField label="File" value={path} onChange={(event) => setChosen(event.target.value)}>
                {files.map((file) => (
                  <option key={file.path}>{file.path}</option>
                ))}
              </SelectField>
            )}
            <FileEditor key={path} agent={agent} path={path} exists={files.some((file) => file.path === path)} />
          </div>
        );
      }}
    </Loaded>
  );
}

function FileEditor({ agent, path, exists }: { agent: Agent; path: string; exists: boolean }) {
  const route = "/api/agents/{id}/instructions-bundle/file";
  const file = useQuery({
    queryKey: ["agents", agent.id, "instructions", path],
    queryFn: () => reply(api.GET(route, { params: { path: { id: agent.id }, query: { path } } })),
    enabled: exists,
    initialData: exists ? undefined : null,
    gcTime: 0,
  });
  const draft = useDraft(`instructions:${agent.id}:${path}`, { content: file.data?.content ?? "" });
  const save = useAction(() => reply(api.PUT(route, { ...byId(agent.id), body: { path, ...draft.value } })), {
    inline: true,
    onDone: draft.clear,
  });
  return (
    <Loaded query={file} what="the instructions">
      {() => (
        <Form onSubmit={save.run} busy={save.busy} className="space-y-4">
          <Field
            label={`What ${agent.name} should know on every task`}
            hint="Markdown. Changes apply from the next run."
          >
            {(control) => (
              <TextArea
                {...control}
                placeholder="Its responsibilities, your standards, and what it should leave alone…"
                value={draft.value.content}
                readOnly={save.busy}
                onChange={(event) => draft.change({ content: event.target.value })}
                className="control min-h-64 px-3.5 py-3 text-base"
              />
            )}
          </Field>
          <SaveBar draft={draft} save={save} />
        </Form>
      )}
    </Loaded>
  );
}
