import { CircleCheck, Download, Package, PackageX } from "lucide-react";
import type { Program } from "@/api/types";
import { InstallProgram } from "./InstallProgram";
import { NodeProblem } from "./NodeProblem";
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
            {!isInstalling(program) && <p className="wrap-anywhere text-muted">{program.path ?? absenceOf(program)}</p>}
            {program.problem && (
              <div className="mt-1.5 text-soft">
                <NodeProblem program={program} />
              </div>
            )}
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

function absenceOf({ optional, adapterType, name }: Program): string {
  if (!optional) return "Not found on this computer";
  const agents = adapterType === "claude_acp" ? "Claude agents on the native runner" : `${name} agents`;
  return `Not installed. Only ${agents} need it.`;
}

function Mark({ program }: { program: Program }) {
  if (program.problem) return <PackageX className="mt-0.5 text-warn" />;
  if (program.optional && !program.path && !isInstalling(program)) return <Package className="mt-0.5 text-muted" />;
  if (program.path) return <CircleCheck className="mt-0.5 text-good" />;
  return isInstalling(program) ? (
    <Download className="mt-0.5 text-accent-ink" />
  ) : (
    <PackageX className="mt-0.5 text-warn" />
  );
}
