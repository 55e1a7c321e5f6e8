import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { api, byId, reply } from "@/api/client";
import type { Agent } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Copyable } from "@/ui/Copyable";
import { Confirm, Dialog } from "@/ui/Dialog";
import { Form, FormError } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { List, Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";
import { Time } from "@/ui/Time";

export function AgentKeys({ agent }: { agent: Agent }) {
  const [creating, setCreating] = useState(false);
  const keys = useQuery({
    queryKey: ["agents", agent.id, "keys"],
    queryFn: () => reply(api.GET("/api/agents/{id}/keys", byId(agent.id))),
    select: (all) => all.filter(({ revokedAt }) => !revokedAt),
  });
  return (
    <Section
      title="API keys"
      description="A key lets a script of yours act as this agent. Runs started here don’t need one."
      action={<Button onClick={() => setCreating(true)}>New key</Button>}
    >
      <Loaded query={keys} what="the keys">
        {(all) =>
          all.length === 0 ? (
            <Nothing>No keys.</Nothing>
          ) : (
            <List>
              {all.map((key) => (
                <KeyRow key={key.id} agentId={agent.id} keyId={key.id} name={key.name} createdAt={key.createdAt} />
              ))}
            </List>
          )
        }
      </Loaded>
      {creating && <NewKeyDialog agent={agent} onClose={() => setCreating(false)} />}
    </Section>
  );
}

function KeyRow({ agentId, keyId, name, createdAt }: Record<"agentId" | "keyId" | "name" | "createdAt", string>) {
  const [confirming, setConfirming] = useState(false);
  const params = { path: { id: agentId, keyId } };
  const revoke = useAction(() => reply(api.DELETE("/api/agents/{id}/keys/{keyId}", { params })), { inline: true });
  return (
    <li className="flex items-center gap-3 py-2 pr-2 pl-4">
      <KeyRound className="text-muted" />
      <Clipped className="flex-1 font-medium">{name}</Clipped>
      <Time at={createdAt} className="text-xs text-muted" />
      <Button size="small" aria-label={`Revoke ${name}`} onClick={() => setConfirming(true)}>
        Revoke
      </Button>
      {confirming && (
        <Confirm title={`Revoke ${name}?`} verb="Revoke key" action={revoke} onClose={() => setConfirming(false)}>
          Whatever uses this key is refused from now on.
        </Confirm>
      )}
    </li>
  );
}

function NewKeyDialog({ agent, onClose }: { agent: Agent; onClose: () => void }) {
  const [name, setName] = useState("");
  const [token, setToken] = useState<string>();
  // The token goes straight to this dialog's state. As the action's result it would stay in the cache.
  const create = useAction(
    async () => {
      const body = { name: name.trim() };
      setToken((await reply(api.POST("/api/agents/{id}/keys", { ...byId(agent.id), body }))).token);
    },
    { inline: true },
  );
  return (
    <Dialog title={`New key for ${agent.name}`} onClose={onClose}>
      {token ? (
        <div className="space-y-4">
          <p className="text-soft">Copy it now. It won’t be shown again.</p>
          <Copyable text={token} />
          <div className="flex justify-end">
            <Button variant="primary" onClick={onClose}>
              Done
            </Button>
          </div>
        </div>
      ) : (
        <Form onSubmit={create.run} busy={create.busy} className="space-y-4">
          <TextField
            label="Key name"
            required
            placeholder="What will use it"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
          <FormError error={create.error} />
          <div className="flex justify-end gap-2">
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant="primary" busy={create.busy}>
              Create key
            </Button>
          </div>
        </Form>
      )}
    </Dialog>
  );
}
