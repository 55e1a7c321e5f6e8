import { CircleAlert, CircleCheck, Crosshair, ScanSearch } from "lucide-react";
import { IconButton } from "@/ui/Button";
import { Fold } from "@/ui/Fold";
import { capitalised, plural } from "@/ui/format";
import { Badge } from "@/ui/marks";
import { type Finding, isSerious } from "../report";
import type { Check } from "./Frame";
import { Note } from "./Note";

type Checks = (Check | undefined)[];

export function findingsOf(checks: Checks) {
  return checks.flatMap((check) => {
    if (!check || check.result instanceof Error) return [];
    const { findings, sideways } = check.result;
    const scrolling: Finding = {
      rule: "sideways-scrolling",
      impact: "serious",
      help: "Nothing but code and tables may scroll sideways",
      elements: sideways.map((html) => ({ html, selector: "", advice: "" })),
    };
    return [...findings, ...(sideways.length > 0 ? [scrolling] : [])].map((finding) => ({ ...finding, check }));
  });
}

function pointOut(page: Document, selector: string): void {
  const element = page.querySelector(selector);
  element?.scrollIntoView({ block: "center" });
  const ring = { outline: "3px solid var(--bad)", outlineOffset: "2px" };
  element?.animate([ring, ring], 2000);
}

export function Findings({ checks }: { checks: Checks }) {
  const findings = findingsOf(checks);
  const error = checks.map((check) => check?.result).find((result) => result instanceof Error);
  if (error) return <Note icon={CircleAlert}>The story couldn’t be checked. {error.message}</Note>;
  if (checks.includes(undefined)) return <Note icon={ScanSearch}>axe checks the story once it has been played.</Note>;
  if (findings.length === 0) {
    return <Note icon={CircleCheck}>axe found nothing, and nothing scrolls sideways.</Note>;
  }
  return (
    <ul aria-label="Findings" className="px-1.5 py-2 md:px-3.5">
      {findings.map(({ rule, impact, help, elements, check }) => (
        <li key={`${check.theme} ${rule}`}>
          <Fold
            summary={
              <>
                <span className="flex w-19 shrink-0">
                  <Badge tone={isSerious({ impact }) ? "bad" : "warn"}>{capitalised(impact)}</Badge>
                </span>{" "}
                <span className="min-w-0 flex-1 truncate">{help}</span>{" "}
                <span className="text-xs text-muted max-sm:hidden">
                  {rule} · {check.theme} · {plural(elements.length, "element")}
                </span>
              </>
            }
          >
            <ul className="mt-1 mb-2 ml-7 divide-y rounded-md border bg-sunken text-xs">
              {elements.map(({ selector, html, advice }) => (
                <li key={selector + html} className="flex items-start gap-2 py-2 pr-2 pl-3">
                  <div className="min-w-0 flex-1 space-y-1">
                    <p className="font-mono wrap-anywhere">{html}</p>
                    <p className="whitespace-pre-line text-muted">{advice}</p>
                  </div>
                  {selector && (
                    <IconButton icon={Crosshair} label="Point it out" onClick={() => pointOut(check.page, selector)} />
                  )}
                </li>
              ))}
            </ul>
          </Fold>
        </li>
      ))}
    </ul>
  );
}
