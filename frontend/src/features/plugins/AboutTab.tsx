import { type ReactNode, useState } from "react";
import { Button } from "@/ui/Button";
import { Copyable } from "@/ui/Copyable";
import { FactList } from "@/ui/FactList";
import { List, Section } from "@/ui/Page";
import { Capabilities } from "./Capabilities";
import type { Driver, Plugin } from "./queries";
import { SignInDialog } from "./SignInDialog";
import { stateOf } from "./standing";

export function AboutTab({ plugin }: { plugin: Plugin }) {
  const { tools, webhooks, drivers } = plugin;
  const facts = {
    Version: plugin.version,
    Author: plugin.author,
    Key: plugin.pluginKey,
    ...(plugin.packagePath ? { Folder: plugin.packagePath } : { "npm package": plugin.packageName }),
  };
  return (
    <>
      <Section title="Capabilities">
        <div className="card space-y-4 p-4">
          <Capabilities title="It can" capabilities={plugin.capabilities} />
        </div>
      </Section>
      {tools.length > 0 && (
        <Section title="Tools" description="Agents can call these in their runs.">
          <List>
            {tools.map((tool) => (
              <Offer key={tool.name} name={tool.displayName || tool.name} description={tool.description} />
            ))}
          </List>
        </Section>
      )}
      {webhooks.length > 0 && (
        <Section title="Webhooks" description="Other programs post to these addresses, which are on this computer.">
          <List>
            {webhooks.map(({ endpointKey, displayName, description }) => (
              <Offer key={endpointKey} name={displayName || endpointKey} description={description}>
                <Copyable
                  text={`${location.origin}/api/plugins/${plugin.pluginKey}/webhooks/${encodeURIComponent(endpointKey)}`}
                />
              </Offer>
            ))}
          </List>
        </Section>
      )}
      {drivers.length > 0 && (
        <Section title="Machines" description="Places where the plugin can run commands.">
          <List>
            {drivers.map((driver) => (
              <DriverOffer key={driver.driverKey} plugin={plugin} driver={driver} />
            ))}
          </List>
        </Section>
      )}
      <Section title="Package">
        <FactList facts={facts} />
      </Section>
    </>
  );
}

function Offer({ name, description, children }: { name: string; description?: string; children?: ReactNode }) {
  return (
    <li className="space-y-2 px-4 py-2.5 wrap-anywhere">
      <div>
        <p className="font-medium">{name}</p>
        {description && <p className="text-muted">{description}</p>}
      </div>
      {children}
    </li>
  );
}

function DriverOffer({ plugin, driver }: { plugin: Plugin; driver: Driver }) {
  const [signingIn, setSigningIn] = useState(false);
  return (
    <Offer name={driver.displayName} description={driver.description}>
      {(driver.supportsLoginPty || driver.supportsSetupTokenLogin) && (
        <Button size="small" disabled={stateOf(plugin) !== "running"} onClick={() => setSigningIn(true)}>
          Sign in on a machine…
        </Button>
      )}
      {signingIn && <SignInDialog plugin={plugin} driver={driver} onClose={() => setSigningIn(false)} />}
    </Offer>
  );
}
