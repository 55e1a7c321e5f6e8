import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Ellipsis, LockKeyhole } from "lucide-react";
import { Fragment, useState } from "react";
import { api, byId, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { useAgent, useCompany, usePrefix } from "@/features/company/context";
import { Button, IconButton } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Confirm } from "@/ui/Dialog";
import { FormDialog } from "@/ui/FormDialog";
import { TextField } from "@/ui/fields";
import { isolated } from "@/ui/format";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { Badge } from "@/ui/marks";
import { List, Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";
import { type Secret, secretsQuery } from "./queries";
import { SecretDialog } from "./SecretDialog";

export function Secrets() {
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Secrets"
      description="Tokens and passwords, kept in the keychain. An agent gets one only if its variables name it."
      action={<Button onClick={() => setAdding(true)}>Add a secret</Button>}
    >
      <Loaded query={useQuery(secretsQuery(useCompany().id))} what="the secrets">
        {(secrets) =>
          secrets.length === 0 ? (
            <Nothing>No secrets. Keys for Anthropic and OpenAI go under Accounts instead.</Nothing>
          ) : (
            <List>
              {secrets.map((secret) => (
                <SecretRow key={secret.id} secret={secret} />
              ))}
            </List>
          )
        }
      </Loaded>
      {adding && <SecretDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}

export function useSecretStatus() {
  return useAction(({ id, status }: Pick<Secret, "id" | "status">) =>
    reply(api.PATCH("/api/secrets/{id}", { ...byId(id), body: { status } })),
  );
}

function SecretRow({ secret }: { secret: Secret }) {
  const [dialog, setDialog] = useState<"value" | "rename" | "delete">();
  const close = () => setDialog(undefined);
  const { id, name, status, hasValue, usedBy, usedByPlugins = [], usedByEnvironments = [] } = secret;
  const setStatus = useSecretStatus();
  const remove = useAction(() => reply(api.DELETE("/api/secrets/{id}", byId(id))), { inline: true });
  const users = new Intl.ListFormat("en").format(new Set(usedBy.map(({ agentName }) => isolated(agentName))));
  const plugins = new Intl.ListFormat("en").format([
    ...usedByPlugins.map((plugin) => `the plugin ${isolated(plugin)}`),
    ...usedByEnvironments.map((environment) => `the environment ${isolated(environment)}`),
  ]);
  return (
    <li className="flex items-center gap-3 py-2.5 pr-2 pl-4">
      <LockKeyhole className="text-muted max-sm:hidden" />
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <Clipped className="font-medium">{name}</Clipped>
          {!hasValue && <Badge tone="warn">No value</Badge>}
          {status === "disabled" && <Badge>Off</Badge>}
        </div>
        <p className="text-muted">
          {usedBy.length === 0 && !plugins ? "No agent uses it yet" : "Used by "}
          {usedBy.map((use, index) => (
            <Fragment key={use.agentId + use.variable}>
              {index > 0 && ", "}
              <User use={use} />
            </Fragment>
          ))}
          {usedBy.length > 0 && plugins && ", "}
          {plugins}
        </p>
      </div>
      <Button
        size="small"
        aria-label={`${hasValue ? "Replace" : "Add value for"} ${name}`}
        onClick={() => setDialog("value")}
      >
        {hasValue ? "Replace" : "Add value"}
      </Button>
      <Menu trigger={<IconButton icon={Ellipsis} label={`More about ${name}`} />}>
        <MenuItem onSelect={() => setDialog("rename")}>Rename…</MenuItem>
        <MenuItem onSelect={() => setStatus.run({ id, status: status === "active" ? "disabled" : "active" })}>
          {status === "active" ? "Turn off" : "Turn on"}
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger onSelect={() => setDialog("delete")}>
          Delete…
        </MenuItem>
      </Menu>
      {dialog === "value" && <SecretDialog secret={secret} onClose={close} />}
      {dialog === "rename" && <RenameDialog secret={secret} onClose={close} />}
      {dialog === "delete" && (
        <Confirm title={`Delete ${isolated(name)}?`} verb="Delete secret" action={remove} onClose={close}>
          Its value is removed from the keychain.
          {users && ` The tasks of ${users} will wait until you change the variables that name it.`}
          {plugins && ` You will have to choose another in the settings of ${plugins}.`}
        </Confirm>
      )}
    </li>
  );
}

function User({ use }: { use: Secret["usedBy"][number] }) {
  const urlKey = useAgent(use.agentId)?.urlKey ?? "";
  return (
    <>
      <Link
        to="/$prefix/agents/$urlKey"
        params={{ ...usePrefix(), urlKey }}
        search={{ tab: "settings" }}
        className="rounded-xs underline decoration-line-strong underline-offset-3 hover:text-ink"
      >
        <bdi>{use.agentName}</bdi>
      </Link>{" "}
      as <span className="font-mono text-xs">{use.variable}</span>
    </>
  );
}

function RenameDialog({ secret, onClose }: { secret: Secret; onClose: () => void }) {
  const [name, setName] = useState(secret.name);
  const save = useAction(() => reply(api.PATCH("/api/secrets/{id}", { ...byId(secret.id), body: { name } })), {
    inline: true,
    onDone: onClose,
  });
  return (
    <FormDialog title="Rename the secret" verb="Rename" action={save} onClose={onClose}>
      <TextField label="Name" required maxLength={200} value={name} onChange={(event) => setName(event.target.value)} />
    </FormDialog>
  );
}
