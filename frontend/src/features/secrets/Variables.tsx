import { useQuery } from "@tanstack/react-query";
import { Ellipsis } from "lucide-react";
import { useState } from "react";
import { textOf } from "@/api/client";
import type { Agent } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Button, IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { List, Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";
import { setVariable, variablesOf } from "./agentEnv";
import { type Secret, secretsQuery } from "./queries";
import { SecretDialog } from "./SecretDialog";
import { useSecretStatus } from "./Secrets";
import { VariableDialog } from "./VariableDialog";

export function Variables({ agent }: { agent: Agent }) {
  const [adding, setAdding] = useState(false);
  const secrets = useQuery(secretsQuery(agent.companyId)).data;
  return (
    <Section
      title="Variables"
      description="Set in the environment of this agent’s runs. Secrets are struck out of its logs."
      action={secrets && <Button onClick={() => setAdding(true)}>Add a variable</Button>}
    >
      <VariableList agent={agent} />
      {adding && secrets && <VariableDialog agent={agent} secrets={secrets} onClose={() => setAdding(false)} />}
    </Section>
  );
}

/** An agent's variables, each with the fix for whatever keeps its secret from it. */
export function VariableList({ agent }: { agent: Agent }) {
  const names = Object.keys(variablesOf(agent));
  return (
    <Loaded query={useQuery(secretsQuery(agent.companyId))} what="the variables">
      {(secrets) =>
        names.length === 0 ? (
          <Nothing>No variables.</Nothing>
        ) : (
          <List>
            {names.map((name) => (
              <VariableRow key={name} agent={agent} name={name} secrets={secrets} />
            ))}
          </List>
        )
      }
    </Loaded>
  );
}

function troubleOf(secret: Secret | undefined) {
  if (!secret) return { words: "Its secret was deleted", fix: "Choose another" };
  if (!secret.hasValue) return { words: "has no value", fix: "Add value" };
  return secret.status === "disabled" ? { words: "is turned off", fix: "Turn on" } : undefined;
}

function VariableRow({ agent, name, secrets }: { agent: Agent; name: string; secrets: Secret[] }) {
  const [dialog, setDialog] = useState<"change" | "value" | "remove">();
  const close = () => setDialog(undefined);
  const secretId = textOf(variablesOf(agent)[name], "secretId");
  const secret = secrets.find(({ id }) => id === secretId);
  const trouble = secretId ? troubleOf(secret) : undefined;
  const setStatus = useSecretStatus();
  const remove = useAction(() => setVariable(agent, name, undefined), { inline: true });
  const fix = () =>
    secret?.hasValue ? setStatus.run({ id: secret.id, status: "active" }) : setDialog(secret ? "value" : "change");
  return (
    <li className="flex items-center gap-3 py-2 pr-2 pl-4">
      <div className="min-w-0 flex-1">
        <p className="truncate font-mono text-xs leading-5 font-medium text-ink">{name}</p>
        <p className={trouble ? "text-warn" : "text-muted"}>
          {!secretId && "Plain text"}
          {secret && (
            <>
              The secret “<bdi>{secret.name}</bdi>”{" "}
            </>
          )}
          {trouble?.words}
        </p>
      </div>
      {trouble && (
        <Button size="small" busy={setStatus.busy} onClick={fix}>
          {trouble.fix}
        </Button>
      )}
      <Menu trigger={<IconButton icon={Ellipsis} label={`More about ${name}`} />}>
        <MenuItem onSelect={() => setDialog("change")}>Change…</MenuItem>
        {secret && <MenuItem onSelect={() => setDialog("value")}>Replace the secret’s value…</MenuItem>}
        <MenuSeparator />
        <MenuItem danger onSelect={() => setDialog("remove")}>
          Remove…
        </MenuItem>
      </Menu>
      {dialog === "change" && <VariableDialog agent={agent} secrets={secrets} existing={name} onClose={close} />}
      {dialog === "value" && <SecretDialog secret={secret} onClose={close} />}
      {dialog === "remove" && (
        <Confirm title={`Remove ${name}?`} verb="Remove variable" action={remove} onClose={close}>
          The agent’s next runs go without it.{secret && " The secret itself stays."}
        </Confirm>
      )}
    </li>
  );
}
