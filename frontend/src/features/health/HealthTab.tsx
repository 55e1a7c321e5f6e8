import { Download } from "lucide-react";
import { buttonLook } from "@/ui/Button";
import { Section } from "@/ui/Page";
import { Checks } from "./Checks";
import { Storage } from "./Storage";

export function HealthTab() {
  return (
    <>
      <Checks />
      <Storage />
      <Section title="Support bundle">
        <div className="card flex flex-wrap items-center gap-x-6 gap-y-3 p-4">
          <p className="min-w-56 flex-1 text-muted">
            One file for whoever helps you with a problem: these checks, versions, settings, counts and the app’s own
            log. It holds no task text, keys or secrets, and is sent nowhere.
          </p>
          <a download href="/api/instance/support-bundle" className={buttonLook()}>
            <Download /> Save support bundle
          </a>
        </div>
      </Section>
    </>
  );
}
