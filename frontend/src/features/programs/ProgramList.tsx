import { CircleCheck, Download, PackageX } from "lucide-react";
import type { Program } from "@/api/types";
import { InstallProgram } from "./InstallProgram";
import { isInstalling } from "./useProgram";

/** Where each agent program is, with a way to install those that are missing. */
export function ProgramList({ programs, watch }: { programs: Program[]; watch?: boolean }) {
  return (
    <ul className="divide-y">
      {programs.map((program) => (
        <li key={program.adapterType} className="flex gap-3 px-4 py-3">
          <Mark program={program} />
          <div className="min-w-0 flex-1">
            <p className="font-medium">{program.name}</p>
            {!isInstalling(program) && (
              <p className="wrap-anywhere text-muted">{program.path ?? "Not found on this computer"}</p>
            )}
            {program.problem && <p className="wrap-anywhere text-warn">{program.problem}</p>}
            {!program.path && (
              <div className={isInstalling(program) ? undefined : "mt-2.5"}>
                <InstallProgram program={program} watch={watch} />
              </div>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Mark({ program }: { program: Program }) {
  if (program.path && !program.problem) return <CircleCheck className="mt-0.5 text-good" />;
  return isInstalling(program) ? (
    <Download className="mt-0.5 text-accent-ink" />
  ) : (
    <PackageX className="mt-0.5 text-warn" />
  );
}
