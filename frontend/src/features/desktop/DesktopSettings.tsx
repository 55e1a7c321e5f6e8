import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useId } from "react";
import { api, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { FormError } from "@/ui/Form";
import { Section } from "@/ui/Page";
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
  const id = useId();
  const change = useAction((startsAtLogin: boolean) => reply(api.PATCH("/api/desktop", { body: { startsAtLogin } })), {
    inline: true,
  });
  return (
    <Row
      title={<label htmlFor={id}>Start at login</label>}
      detail={<span id={`${id}-detail`}>Opens out of the way when you log in, so that routines fire on time.</span>}
      error={change.error}
    >
      <button
        id={id}
        type="button"
        role="switch"
        aria-checked={enabled}
        aria-describedby={`${id}-detail`}
        onClick={() => change.busy || change.run(!enabled)}
        className="group h-5 w-9 shrink-0 rounded-full bg-muted p-0.5 transition-colors aria-checked:bg-accent"
      >
        <span className="block size-4 rounded-full bg-white shadow-rest transition-transform group-aria-checked:translate-x-4" />
      </button>
    </Row>
  );
}

function QuitRow() {
  // Not an action, which would load everything again from an app that is going.
  const quit = useMutation({ mutationFn: () => reply(api.POST("/api/desktop/quit")) });
  return (
    <Row
      title="Quit Paperclip Desktop"
      detail="Work in progress stops, and resumes at the next start."
      error={quit.error}
    >
      <Button busy={quit.isPending} onClick={() => quit.mutate()}>
        Quit
      </Button>
    </Row>
  );
}

interface RowProps {
  title: ReactNode;
  detail: ReactNode;
  error: Error | null;
  children: ReactNode;
}

function Row({ title, detail, error, children }: RowProps) {
  return (
    <div className="space-y-2 px-4 py-3">
      <div className="flex items-center justify-between gap-4">
        <div className="min-w-0">
          <p className="font-medium">{title}</p>
          <p className="text-muted">{detail}</p>
        </div>
        {children}
      </div>
      <FormError error={error} />
    </div>
  );
}
