import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { use } from "react";
import { api, reply } from "@/api/client";
import { instanceQuery } from "@/api/queries";
import type { Program } from "@/api/types";
import { useAction } from "@/api/useAction";
import { CompanyContext } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Copyable } from "@/ui/Copyable";
import { FormError } from "@/ui/Form";
import { fileSize } from "@/ui/format";
import { NodeAdvice } from "./NodeProblem";

const PROGRESS_MS = 500;
const WATCH_MS = 3000;

interface Props {
  program: Program;
  /** Keeps looking for a program that the user installs by hand. The instance does that itself for a waiting task. */
  watch?: boolean;
}

/** Installs a missing agent program through npm, or says how to when there is no npm. */
export function InstallProgram({ program, watch }: Props) {
  const { adapterType, name, version, install } = program;
  const installing = install.phase === "installing";
  // Live events come through a company's socket, so before there is a company the progress has to be asked for.
  const live = !!use(CompanyContext);
  const instance = useQuery({
    ...instanceQuery,
    refetchOnWindowFocus: watch ? "always" : false,
    refetchInterval: ({ state }) => (installing ? !live && PROGRESS_MS : !!watch && !state.data?.npm && WATCH_MS),
  });
  const start = useAction(
    () => reply(api.POST("/api/instance/programs/{adapterType}/install", { params: { path: { adapterType } } })),
    { inline: true },
  );

  if (installing) return <Progress program={program} />;
  if (!instance.data?.npm) return <Instructions program={program} />;
  const failed = install.phase === "failed";
  return (
    <div className="space-y-3">
      <FormError error={start.error ?? (failed ? new Error(install.message ?? "") : null)} />
      <div className="space-y-1.5">
        <Button icon={Download} busy={start.busy} onClick={() => start.run()}>
          {failed ? `Try installing ${name} again` : `Install ${name}`}
        </Button>
        <p className="text-xs text-muted">Version {version} from npm, for this app only.</p>
      </div>
    </div>
  );
}

function Progress({ program: { name, install } }: Props) {
  const { bytes, totalBytes, message } = install;
  const percent = totalBytes ? Math.min(Math.round((bytes / totalBytes) * 100), 100) : undefined;
  return (
    <div className="space-y-1.5">
      <p className="flex flex-wrap justify-between gap-x-3 text-soft">
        <span className="truncate">{message || `Installing ${name}…`}</span>
        {bytes > 0 && (
          <span className="shrink-0 text-muted tabular-nums">
            {fileSize(bytes)}
            {totalBytes > bytes && ` of about ${fileSize(totalBytes)}`}
          </span>
        )}
      </p>
      <div
        role="progressbar"
        aria-label={`Installing ${name}`}
        aria-valuenow={percent}
        className="h-1.5 overflow-hidden rounded-full bg-pressed"
      >
        <div
          className="h-full min-w-2 animate-pulse rounded-full bg-accent transition-[width] duration-500"
          style={{ width: `${percent ?? 0}%` }}
        />
      </div>
    </div>
  );
}

function Instructions({ program: { name, instructions, guideUrl, node } }: Props) {
  if (node) {
    return (
      <div className="text-soft">
        <p>
          {name} needs Node.js {node} or later, which brings the npm that installs it.
        </p>
        <NodeAdvice />
      </div>
    );
  }
  return (
    <div className="space-y-2 text-soft">
      <p>This computer has no npm to install it with, so run this in a terminal:</p>
      <Copyable text={instructions} />
      <p className="text-xs text-muted">
        The app notices by itself when that is done.{" "}
        <a href={guideUrl} target="_blank" rel="noreferrer" className="link">
          Other ways to install {name}
        </a>
      </p>
    </div>
  );
}
