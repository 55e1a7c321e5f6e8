import { useMutation, useQuery } from "@tanstack/react-query";
import { api, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { Section } from "@/ui/Page";
import { SettingRow, SwitchRow } from "@/ui/SettingRow";
import { Loaded } from "@/ui/states";
import { desktopQuery } from "./queries";

/** Starting at login and quitting, for an app that has a window. */
export function DesktopSettings() {
  return (
    <Section title="Starting and quitting" description="Agents and routines work only while the app is running.">
      <Loaded query={useQuery(desktopQuery)} what="the desktop’s settings">
        {({ startsAtLogin }) => (
          <div className="card divide-y">
            <LoginRow enabled={startsAtLogin} />
            <QuitRow />
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function LoginRow({ enabled }: { enabled: boolean }) {
  const change = useAction((startsAtLogin: boolean) => reply(api.PATCH("/api/desktop", { body: { startsAtLogin } })), {
    inline: true,
  });
  return (
    <SwitchRow
      title="Start at login"
      detail="Opens out of the way when you log in, so that routines fire on time."
      on={enabled}
      change={change}
    />
  );
}

function QuitRow() {
  // Not an action, which would load everything again from an app that is going.
  const quit = useMutation({ mutationFn: () => reply(api.POST("/api/desktop/quit")) });
  return (
    <SettingRow
      title="Quit Paperclip Desktop"
      detail="Work in progress stops, and resumes at the next start."
      error={quit.error}
    >
      <Button busy={quit.isPending} onClick={() => quit.mutate()}>
        Quit
      </Button>
    </SettingRow>
  );
}
