import { Download, PackageX } from "lucide-react";
import { Fold } from "@/ui/Fold";
import { TextField } from "@/ui/fields";
import { Notice } from "@/ui/Notice";
import { InstallProgram } from "./InstallProgram";
import { NodeProblem } from "./NodeProblem";
import { isInstalling, useProgram } from "./useProgram";

interface Props {
  adapterType: string;
  path?: string;
  /** Left out for a program whose path an agent cannot set. */
  onPath?: (path: string) => void;
}

/** The part of a new agent's form that appears when its program is not on this computer. */
export function MissingProgram({ adapterType, path = "", onPath }: Props) {
  const program = useProgram(adapterType);
  const field = onPath && (
    <TextField label="Program path" literal value={path} onChange={(event) => onPath(event.target.value)} />
  );
  if (program?.problem && !path) {
    return (
      <Notice tone="warn" icon={PackageX} title={`${program.name} can’t run yet`}>
        <NodeProblem program={program} />
      </Notice>
    );
  }
  // A path typed earlier would still be used, so it stays in sight even once the program is found.
  if (!program || program.path) return path ? field : null;
  const heading = isInstalling(program)
    ? ({ tone: "calm", icon: Download, title: `${program.name} is being installed` } as const)
    : ({ tone: "warn", icon: PackageX, title: `${program.name} wasn’t found on this computer` } as const);
  return (
    <Notice {...heading}>
      <p>You can go on without it. Tasks will wait until it is there.</p>
      <InstallProgram program={program} watch />
      {field && (
        <Fold summary="I already have it" initiallyOpen={path !== ""} className="-ml-1.5">
          <div className="pt-1 pl-1.5 text-ink">{field}</div>
        </Fold>
      )}
    </Notice>
  );
}
