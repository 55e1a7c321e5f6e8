import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import type { Project } from "@/api/types";
import { useAction } from "@/api/useAction";
import { usePrefix } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Form, FormError } from "@/ui/Form";
import { isolated } from "@/ui/format";
import { Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { unmergedQuery } from "./queries";
import { UnmergedList } from "./UnmergedList";

export function ProjectEnding({ project }: { project: Project }) {
  const [deleting, setDeleting] = useState(false);
  const archive = useAction(() =>
    reply(api.PATCH("/api/projects/{id}", { ...byId(project.id), body: { archivedAt: new Date().toISOString() } })),
  );
  return (
    <Section
      title="Archive or delete"
      description="Archiving stops the project’s work until you restore it. Neither touches your folder."
    >
      <div className="flex flex-wrap gap-2">
        {!project.archivedAt && (
          <Button busy={archive.busy} onClick={() => archive.run()}>
            Archive project
          </Button>
        )}
        <Button variant="danger" onClick={() => setDeleting(true)}>
          Delete project…
        </Button>
      </div>
      {deleting && <DeleteDialog project={project} onClose={() => setDeleting(false)} />}
    </Section>
  );
}

function DeleteDialog({ project, onClose }: { project: Project; onClose: () => void }) {
  const unmerged = useQuery(unmergedQuery(project.id));
  const [discardUnmerged, setDiscardUnmerged] = useState(false);
  const navigate = useNavigate();
  const params = usePrefix();
  const remove = useAction(
    async () => {
      const options = { params: { path: { id: project.id }, query: { discardUnmerged } } };
      const call = api.DELETE("/api/projects/{id}", options);
      if ((await call).response.status === 409) {
        await unmerged.refetch();
        throw new Error("A task has made changes since this dialog opened.");
      }
      await reply(call);
      await navigate({ to: "/$prefix/projects", params });
    },
    { inline: true },
  );
  return (
    <Dialog title={`Delete ${isolated(project.name)}?`} onClose={onClose}>
      <Form onSubmit={remove.run} busy={remove.busy} className="space-y-4">
        <p className="text-soft">
          Its tasks stay, those that agents have open go to the backlog, and its routines are paused. Your folder is not
          touched. This cannot be undone.
        </p>
        <Loaded query={unmerged} what="the unmerged changes">
          {(tasks) =>
            tasks.length > 0 && (
              <>
                <UnmergedList tasks={tasks} />
                <label className="flex gap-2.5 font-medium">
                  <input
                    type="checkbox"
                    required
                    checked={discardUnmerged}
                    onChange={(event) => setDiscardUnmerged(event.target.checked)}
                    className="mt-0.5 size-4 shrink-0"
                  />
                  Discard the unmerged changes of {tasks.length === 1 ? "this task" : "these tasks"}
                </label>
              </>
            )
          }
        </Loaded>
        <FormError error={remove.error} />
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="danger" busy={remove.busy} disabled={!unmerged.data}>
            Delete project
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
