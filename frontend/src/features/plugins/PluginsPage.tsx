import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plug, Plus } from "lucide-react";
import { useState } from "react";
import { api, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { usePrefix } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Clipped } from "@/ui/Clipped";
import { Confirm } from "@/ui/Dialog";
import { isolated } from "@/ui/format";
import { Avatar } from "@/ui/marks";
import { Column, List, Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { type Candidate, InstallDialog, inspect } from "./InstallDialog";
import { type Example, examplesQuery, type Plugin, pluginsQuery } from "./queries";
import { Standing, troubleOf } from "./standing";

export function PluginsPage() {
  const [installing, setInstalling] = useState<{ given?: Candidate }>();
  return (
    <Page
      title="Plugins"
      actions={
        <Button size="small" icon={Plus} onClick={() => setInstalling({})}>
          Install
        </Button>
      }
    >
      <Column>
        <Loaded query={useQuery(pluginsQuery())} what="the plugins">
          {(plugins) => (
            <>
              {plugins.length > 0 ? (
                <Section
                  title="Installed"
                  description="They are on this computer for every company, and each company has its own settings."
                >
                  <List>
                    {plugins.map((plugin) => (
                      <PluginRow key={plugin.id} plugin={plugin} />
                    ))}
                  </List>
                </Section>
              ) : (
                <div className="card py-5">
                  <Empty
                    icon={Plug}
                    title="No plugins yet"
                    action={
                      <Button variant="primary" onClick={() => setInstalling({})}>
                        Install a plugin
                      </Button>
                    }
                  >
                    A plugin connects Paperclip to other services, runs jobs, or gives agents new tools.
                  </Empty>
                </div>
              )}
              <Examples installed={plugins} onChoose={(given) => setInstalling({ given })} />
              <Removed />
            </>
          )}
        </Loaded>
      </Column>
      {installing && <InstallDialog given={installing.given} onClose={() => setInstalling(undefined)} />}
    </Page>
  );
}

function PluginRow({ plugin }: { plugin: Plugin }) {
  const trouble = troubleOf(plugin);
  return (
    <li>
      <Link to="/$prefix/plugins/$id" params={{ ...usePrefix(), id: plugin.id }} className="row gap-3 px-4 py-2.5">
        <Avatar name={plugin.displayName} size="medium" square />
        <span className="min-w-0 flex-1">
          <Clipped className="block font-medium">{plugin.displayName}</Clipped>
          <Clipped className={trouble ? "block text-bad" : "block text-muted"}>{trouble ?? plugin.description}</Clipped>
        </span>
        <Standing plugin={plugin} />
      </Link>
    </li>
  );
}

function Examples({ installed, onChoose }: { installed: Plugin[]; onChoose: (candidate: Candidate) => void }) {
  const examples = useQuery(examplesQuery).data ?? [];
  const offered = examples.filter(({ pluginKey }) => !installed.some((plugin) => plugin.pluginKey === pluginKey));
  if (offered.length === 0) return null;
  return (
    <Section title="Included with the app">
      <List>
        {offered.map((example) => (
          <ExampleRow key={example.pluginKey} example={example} onChoose={onChoose} />
        ))}
      </List>
    </Section>
  );
}

function ExampleRow({ example, onChoose }: { example: Example; onChoose: (candidate: Candidate) => void }) {
  const find = useAction(() => inspect({ packageName: example.localPath, isLocalPath: true }), { onDone: onChoose });
  return (
    <li className="flex items-center gap-3 px-4 py-2.5">
      <Avatar name={example.displayName} size="medium" square />
      <div className="min-w-0 flex-1">
        <p className="font-medium">{example.displayName}</p>
        <p className="text-muted">{example.description}</p>
      </div>
      <Button size="small" aria-label={`Install ${example.displayName}`} busy={find.busy} onClick={() => find.run()}>
        Install…
      </Button>
    </li>
  );
}

function Removed() {
  const removed = useQuery(pluginsQuery("uninstalled")).data ?? [];
  if (removed.length === 0) return null;
  return (
    <Section title="Removed" description="Their settings and data come back if you install them again.">
      <List>
        {removed.map((plugin) => (
          <RemovedRow key={plugin.id} plugin={plugin} />
        ))}
      </List>
    </Section>
  );
}

function RemovedRow({ plugin: { id, displayName } }: { plugin: Plugin }) {
  const [asking, setAsking] = useState(false);
  const purge = useAction(
    () => reply(api.DELETE("/api/plugins/{id}", { params: { path: { id }, query: { purge: true } } })),
    { inline: true },
  );
  return (
    <li className="flex items-center justify-between gap-3 px-4 py-2">
      <Clipped className="text-soft">{displayName}</Clipped>
      <Button size="small" onClick={() => setAsking(true)}>
        Delete data…
      </Button>
      {asking && (
        <Confirm
          title={`Delete the data of ${isolated(displayName)}?`}
          verb="Delete data"
          action={purge}
          onClose={() => setAsking(false)}
        >
          Its settings in every company, what it has stored and its jobs’ history are deleted for good.
        </Confirm>
      )}
    </li>
  );
}
