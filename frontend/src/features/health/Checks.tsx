import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CircleCheck, CircleMinus, CircleX, RotateCw, TriangleAlert } from "lucide-react";
import { usePrefix } from "@/features/company/context";
import { Button, buttonLook } from "@/ui/Button";
import { Copyable } from "@/ui/Copyable";
import { FormError } from "@/ui/Form";
import { plural } from "@/ui/format";
import { List, Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { Time } from "@/ui/Time";
import { type Check, type Report, reportQuery } from "./queries";

export const MARKS = {
  failed: <CircleX role="img" aria-label="Failed" className="mt-0.5 text-bad" />,
  warning: <TriangleAlert role="img" aria-label="Warning" className="mt-0.5 text-warn" />,
  ok: <CircleCheck role="img" aria-label="Passed" className="mt-0.5 text-good" />,
  skipped: <CircleMinus role="img" aria-label="Not checked" className="mt-0.5 text-muted" />,
};

const URGENCY = { failed: 0, warning: 1, ok: 2, skipped: 2 };

function verdict({ checks }: Report): string {
  const count = (status: Check["status"]) => checks.filter((check) => check.status === status).length;
  const [failures, warnings] = [count("failed"), count("warning")];
  const found = [failures > 0 && plural(failures, "problem"), warnings > 0 && plural(warnings, "warning")];
  return found.filter(Boolean).join(" and ") || "Everything is in order";
}

export function Checks() {
  const report = useQuery(reportQuery);
  const { data } = report;
  return (
    <Section
      title="Checks"
      description={
        data && (
          <>
            <span role="status">{verdict(data)}</span> · checked <Time at={data.checkedAt} />
          </>
        )
      }
      action={
        data && (
          <Button icon={RotateCw} busy={report.isFetching} onClick={() => report.refetch()}>
            Check again
          </Button>
        )
      }
    >
      {data && <FormError error={report.error} />}
      <Loaded query={report} what="the checks">
        {({ checks }) => (
          <List>
            {checks
              .toSorted((a, b) => URGENCY[a.status] - URGENCY[b.status])
              .map((check) => (
                <Finding key={check.id} check={check} />
              ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}

function Finding({ check }: { check: Check }) {
  const params = usePrefix();
  return (
    <li className="flex gap-3 px-4 py-2.5">
      {MARKS[check.status]}
      <div className="grid min-w-0 flex-1 gap-x-4 wrap-anywhere sm:grid-cols-[10rem_minmax(0,1fr)]">
        <p className="font-medium">{check.title}</p>
        <div className="min-w-0 space-y-2">
          <p className={check.fix ? undefined : "text-muted"}>
            {check.detail} {check.fix && <span className="mt-0.5 block text-muted">{check.fix}</span>}
          </p>
          {check.command && <Copyable text={check.command} />}
          {check.status === "failed" && check.id.startsWith("account:") && (
            <Link to="/$prefix/accounts" params={params} className={buttonLook({ size: "small" })}>
              Open Accounts
            </Link>
          )}
        </div>
      </div>
    </li>
  );
}
