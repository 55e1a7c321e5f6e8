import { useInfiniteQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useState } from "react";
import type { Activity } from "@/api/types";
import { useCompany } from "@/features/company/context";
import { AssigneePicker } from "@/features/tasks/pickers";
import { Button } from "@/ui/Button";
import { useNow } from "@/ui/clock";
import { FormError } from "@/ui/Form";
import { dayName } from "@/ui/format";
import { Column, Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { ActivityLines } from "./ActivityLines";
import { activityQuery } from "./queries";

const PAGE = 100;

export function ActivityPage() {
  const [agentId, setAgentId] = useState<string | null>(null);
  const activity = useInfiniteQuery(activityQuery(useCompany().id, PAGE, agentId ?? undefined));
  return (
    <Page
      title="Activity"
      actions={<AssigneePicker look="chip" label="Done by" nobody="Everyone" value={agentId} onChange={setAgentId} />}
    >
      <Column>
        <Loaded query={activity} what="the activity">
          {(rows) =>
            rows.length > 0 ? (
              <Days rows={rows} />
            ) : (
              <Empty icon={History} title={agentId ? "This agent has done nothing yet" : "Nothing has happened yet"}>
                Whatever you and your agents do is recorded here.
              </Empty>
            )
          }
        </Loaded>
        {activity.isFetchNextPageError && <FormError error={activity.error} />}
        {activity.hasNextPage && (
          <Button busy={activity.isFetchingNextPage} onClick={() => activity.fetchNextPage()}>
            Show earlier activity
          </Button>
        )}
      </Column>
    </Page>
  );
}

function Days({ rows }: { rows: Activity[] }) {
  const now = useNow(60_000);
  const days = new Map<string, Activity[]>();
  for (const row of rows) {
    const day = dayName(row.createdAt, now);
    if (!days.get(day)?.push(row)) days.set(day, [row]);
  }
  return [...days].map(([day, ofDay]) => (
    <Section key={day} title={day}>
      <ActivityLines rows={ofDay} />
    </Section>
  ));
}
