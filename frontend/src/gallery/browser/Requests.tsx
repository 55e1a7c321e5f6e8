import { ArrowDownUp } from "lucide-react";
import { Fold } from "@/ui/Fold";
import { capitalised } from "@/ui/format";
import { Badge, type BadgeTone } from "@/ui/marks";
import type { LoggedRequest } from "../report";
import { Note } from "./Note";

function toneOf(outcome: LoggedRequest["outcome"]): BadgeTone {
  if (outcome === "no fixture") return "bad";
  if (outcome === "pending") return "plain";
  return outcome === 200 ? "good" : "warn";
}

export function Requests({ requests }: { requests: LoggedRequest[] }) {
  if (requests.length === 0) return <Note icon={ArrowDownUp}>This story has made no requests.</Note>;
  return (
    <ol aria-label="Requests" className="px-1.5 py-2 md:px-3.5">
      {requests.map(({ method, url, route, body, outcome, reply }, index) => (
        <li key={index}>
          <Fold
            summary={
              <>
                <span className="w-12 shrink-0 font-mono text-xs font-medium text-muted">{method}</span>{" "}
                <span className="min-w-0 flex-1 truncate font-mono text-xs">{route?.split(" ")[1] ?? url}</span>{" "}
                <Badge tone={toneOf(outcome)}>{capitalised(String(outcome))}</Badge>
              </>
            }
          >
            <dl className="mt-1 mb-2 ml-7 grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1.5 rounded-md border bg-sunken p-3 text-xs">
              <Detail label="Address" text={url} />
              <Detail label="Sent" text={JSON.stringify(body, null, 2)} />
              <Detail label="Reply" text={JSON.stringify(reply, null, 2)} />
            </dl>
          </Fold>
        </li>
      ))}
    </ol>
  );
}

function Detail({ label, text }: { label: string; text: string | undefined }) {
  if (text === undefined) return null;
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd className="font-mono wrap-anywhere whitespace-pre-wrap">{text}</dd>
    </>
  );
}
