import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { CircleAlert, Plug, RotateCw, ShieldAlert } from "lucide-react";
import { useState } from "react";
import { ApiError } from "@/api/client";
import { useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { isolated } from "@/ui/format";
import { Notice } from "@/ui/Notice";
import { Column, Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { Tabs } from "@/ui/Tabs";
import { AboutTab } from "./AboutTab";
import { HealthTab } from "./HealthTab";
import { JobsTab } from "./JobsTab";
import { LogTab } from "./LogTab";
import { PluginActions, useStart } from "./PluginActions";
import { configQuery, type Plugin, pluginQuery } from "./queries";
import { SettingsTab } from "./SettingsTab";
import { Standing, stateOf, troubleOf } from "./standing";
import { UpgradeDialog } from "./UpgradeDialog";

const ROUTE = "/$prefix/shell/plugins/$id";

export function PluginPage() {
  const { prefix, id } = useParams({ from: ROUTE });
  const query = useQuery(pluginQuery(id));
  const plugin = query.data;
  const gone = plugin?.status === "uninstalled" || (query.error instanceof ApiError && query.error.status === 404);
  return (
    <Page
      title={plugin?.displayName ?? "Plugin"}
      parent={
        <Link to="/$prefix/plugins" params={{ prefix }} activeOptions={{ exact: true }}>
          Plugins
        </Link>
      }
      actions={plugin && !gone && <PluginActions plugin={plugin} />}
    >
      <Column>
        <Loaded query={query} what="this plugin">
          {(found) =>
            gone ? (
              <Empty icon={Plug} title="This plugin was removed">
                You can install it again from the list of plugins.
              </Empty>
            ) : (
              <Profile plugin={found} />
            )
          }
        </Loaded>
      </Column>
    </Page>
  );
}

function Profile({ plugin }: { plugin: Plugin }) {
  const { tab } = useSearch({ from: ROUTE });
  const navigate = useNavigate({ from: "/$prefix/plugins/$id" });
  return (
    <div className="space-y-5">
      <div>
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <h1 className="min-w-0 text-xl font-semibold max-sm:text-lg">
            <bdi>{plugin.displayName}</bdi>
          </h1>
          <Standing plugin={plugin} />
        </div>
        <p className="mt-0.5 text-muted">
          <bdi>{plugin.description}</bdi>
        </p>
      </div>
      <Trouble plugin={plugin} />
      <Refusal plugin={plugin} />
      <Tabs
        label="About this plugin"
        selected={tab}
        onSelect={(key) => navigate({ search: { tab: key }, replace: true })}
        tabs={[
          { key: "settings", label: "Settings", content: <SettingsTab plugin={plugin} /> },
          { key: "health", label: "Health", content: <HealthTab plugin={plugin} /> },
          { key: "log", label: "Log", content: <LogTab plugin={plugin} /> },
          { key: "jobs", label: "Jobs", content: <JobsTab plugin={plugin} /> },
          { key: "about", label: "About", content: <AboutTab plugin={plugin} /> },
        ]}
      />
    </div>
  );
}

function Trouble({ plugin }: { plugin: Plugin }) {
  const start = useStart(plugin);
  const [reviewing, setReviewing] = useState(false);
  const state = stateOf(plugin);
  const cause = <p className="wrap-anywhere whitespace-pre-wrap empty:hidden">{troubleOf(plugin)}</p>;
  return (
    <>
      {state === "stopped" && (
        <Notice tone="bad" icon={CircleAlert} title="It has stopped, and won’t start again by itself">
          {cause}
          <Button busy={start.busy} onClick={() => start.run()}>
            Start again
          </Button>
        </Notice>
      )}
      {state === "restarting" && (
        <Notice tone="warn" icon={RotateCw} title="It crashed, and is being started again">
          {cause}
        </Notice>
      )}
      {state === "asking" && (
        <Notice tone="warn" icon={ShieldAlert} title="It now asks for more than you agreed to">
          <p>Its files have changed. It stays stopped until you have seen what is new.</p>
          <Button onClick={() => setReviewing(true)}>Review…</Button>
        </Notice>
      )}
      {reviewing && <UpgradeDialog plugin={plugin} onClose={() => setReviewing(false)} />}
    </>
  );
}

function Refusal({ plugin }: { plugin: Plugin }) {
  const company = useCompany();
  const refusal = useQuery(configQuery(plugin.id, company.id)).data?.refusal;
  return (
    refusal && (
      <Notice tone="bad" icon={CircleAlert} title={`It refused the settings of ${isolated(company.name)}`}>
        <p className="wrap-anywhere">{refusal}</p>
      </Notice>
    )
  );
}
