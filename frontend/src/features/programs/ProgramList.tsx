import { CircleCheck, PackageX } from "lucide-react";
import type { Program } from "@/api/types";
import { InstallProgram } from "./InstallProgram";

/** Where each agent program is, with a way to install those that are missing. */
export function ProgramList({ programs, watch }: { programs: Program[]; watch?: boolean }) {
  return (
    <ul className="divide-y">
      {programs.map((program) => (
        <li key={program.adapterType} className="flex gap-3 px-4 py-3">
          {program.path ? <CircleCheck className="mt-0.5 text-good" /> : <PackageX className="mt-0.5 text-warn" />}
          <div className="min-w-0 flex-1">
            <p className="font-medium">{program.name}</p>
            <p className="wrap-anywhere text-muted">{program.path ?? "Not found on this computer"}</p>
            {!program.path && (
              <div className="mt-2.5">
                <InstallProgram program={program} watch={watch} />
              </div>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
