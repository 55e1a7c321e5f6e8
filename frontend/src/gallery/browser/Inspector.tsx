import { PanelBottomClose, PanelBottomOpen, RotateCcw } from "lucide-react";
import { Tabs } from "radix-ui";
import { useState } from "react";
import { Button, IconButton } from "@/ui/Button";
import { useShortcut } from "@/ui/keyboard";
import { Badge, Kbd, Pulse } from "@/ui/marks";
import type { Entry } from "../catalog";
import { isSerious, type Report } from "../report";
import { Controls } from "./Controls";
import { Findings, findingsOf } from "./Findings";
import type { Check } from "./Frame";
import { Requests } from "./Requests";
import { Steps } from "./Steps";

interface Props {
  story: Entry;
  report: Report | undefined;
  checks: (Check | undefined)[];
  args: string;
  onArgs: (args: string) => void;
  onReplay: () => void;
}

/** What the story did and what it can be given, beneath the canvas. */
export function Inspector({ story, report, checks, args, onArgs, onReplay }: Props) {
  const [tab, setTab] = useState("Steps");
  const [open, setOpen] = useState(true);
  useShortcut(["p"], () => setOpen(!open));

  const panels = [
    { name: "Steps", count: report?.steps.length, content: report && <Steps story={story} report={report} /> },
    {
      name: "Controls",
      count: report?.controls.length,
      content: report && <Controls controls={report.controls} args={args} onChange={onArgs} />,
    },
    { name: "Requests", count: report?.requests.length, content: report && <Requests requests={report.requests} /> },
    { name: "Accessibility", count: findingsOf(checks).length, alarming: true, content: <Findings checks={checks} /> },
  ];

  return (
    <Tabs.Root value={open ? tab : ""} onValueChange={setTab} className="shrink-0 border-t">
      <div className="flex flex-wrap items-center gap-x-2 px-3 md:pl-5">
        <Tabs.List aria-label="About this story" className="mr-auto -ml-1.5 flex sm:gap-2">
          {panels.map(({ name, count, alarming }) => (
            <Tabs.Trigger
              key={name}
              value={name}
              onClick={() => setOpen(true)}
              className="relative my-1.5 flex h-7 items-center gap-1.5 rounded-md px-1.5 font-medium text-muted outline-offset-0 after:absolute after:inset-x-1.5 after:-bottom-1.5 after:h-0.5 hover:text-ink aria-selected:text-ink aria-selected:after:bg-ink"
            >
              {name}
              {!!count &&
                (alarming ? (
                  <Badge tone="warn">{count}</Badge>
                ) : (
                  <span className="text-xs font-normal text-muted tabular-nums">{count}</span>
                ))}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <div className="flex h-10 items-center gap-1">
          <span role="status" className="mr-1 flex">
            <Verdict report={report} checks={checks} />
          </span>
          <Button variant="ghost" size="small" icon={RotateCcw} aria-keyshortcuts="r" onClick={onReplay}>
            Replay <Kbd>R</Kbd>
          </Button>
          <IconButton
            icon={open ? PanelBottomClose : PanelBottomOpen}
            label={open ? "Hide the panel" : "Show the panel"}
            aria-keyshortcuts="p"
            onClick={() => setOpen(!open)}
          />
        </div>
      </div>
      {panels.map(({ name, content }) => (
        <Tabs.Content
          key={name}
          value={name}
          className="relative h-[clamp(7rem,20vh,16rem)] overflow-y-auto border-t -outline-offset-2"
        >
          {content}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}

function Verdict({ report, checks }: Pick<Props, "report" | "checks">) {
  if (!report || report.state === "playing") {
    return (
      <Badge tone="accent">
        <Pulse /> Playing
      </Badge>
    );
  }
  if (report.state === "failed") return <Badge tone="bad">Failed</Badge>;
  if (report.consoleErrors.length > 0) return <Badge tone="bad">Console error</Badge>;
  return findingsOf(checks).some(isSerious) ? (
    <Badge tone="bad">Serious finding</Badge>
  ) : (
    <Badge tone="good">Passed</Badge>
  );
}
