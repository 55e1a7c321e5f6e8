import { useQuery } from "@tanstack/react-query";
import { api, byId, reply } from "@/api/client";
import type { Agent } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { List, Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";
import { Time } from "@/ui/Time";
import { Exact } from "./Exact";
import type { PermissionRule } from "./request";

const SCOPES: Record<PermissionRule["scope"], string> = {
  command: "Run this exact command",
  edits: "Edit files in the folder it works in, apart from hidden ones such as .git",
  call: "Make this exact request",
};

export function AlwaysAllowed({ agent }: { agent: Agent }) {
  const rules = useQuery({
    queryKey: ["agents", agent.id, "permission-rules"],
    queryFn: () => reply(api.GET("/api/agents/{id}/permission-rules", byId(agent.id))),
  });
  return (
    <Section title="Always allowed" description="What it does without asking. Remove one and it asks again at once.">
      <Loaded query={rules} what="what it is allowed">
        {(all) =>
          all.length === 0 ? (
            <Nothing>Nothing yet. Choose “Always allow” when it asks.</Nothing>
          ) : (
            <List>
              {all.map((rule) => (
                <Rule key={rule.id} rule={rule} />
              ))}
            </List>
          )
        }
      </Loaded>
    </Section>
  );
}

function Rule({ rule: { id, agentId, scope, text, createdAt } }: { rule: PermissionRule }) {
  const params = { path: { id: agentId, ruleId: id } };
  const remove = useAction(() => reply(api.DELETE("/api/agents/{id}/permission-rules/{ruleId}", { params })));
  return (
    <li className="flex items-start gap-3 py-2 pr-2 pl-4">
      <div id={id} className="min-w-0 flex-1 py-1">
        <p className="font-medium">{SCOPES[scope]}</p>
        {text && <Exact text={text} className="mt-0.5 block text-soft" />}
      </div>
      <Time at={createdAt} className="py-1.5 text-xs text-muted max-sm:hidden" />
      <Button size="small" aria-describedby={id} busy={remove.busy} onClick={() => remove.run()}>
        Remove
      </Button>
    </li>
  );
}
