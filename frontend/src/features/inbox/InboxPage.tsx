import { useInfiniteQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { Inbox } from "lucide-react";
import { ApprovalHistory } from "@/features/approvals/ApprovalHistory";
import { useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { FormError } from "@/ui/Form";
import { wholeNumber } from "@/ui/format";
import { Column, Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { Tabs } from "@/ui/Tabs";
import { InboxList } from "./InboxList";
import { inboxQuery } from "./queries";

const PAGE = 25;

export function InboxPage() {
  const { tab } = useSearch({ from: "/$prefix/shell/inbox" });
  const navigate = useNavigate({ from: "/$prefix/inbox" });
  return (
    <Page title="Inbox">
      <Column>
        <Tabs
          label="Inbox"
          selected={tab}
          onSelect={(key) => navigate({ search: { tab: key }, replace: true })}
          tabs={[
            { key: "waiting", label: "Waiting for you", content: <Waiting /> },
            { key: "approvals", label: "All approvals", content: <ApprovalHistory /> },
          ]}
        />
      </Column>
    </Page>
  );
}

function Waiting() {
  // The first item opens and stays open, so it must not come from the list of an earlier visit.
  const query = useInfiniteQuery({ ...inboxQuery(useCompany().id, PAGE), gcTime: 0 });
  return (
    <Loaded query={query} what="the inbox">
      {({ entries, total }) =>
        entries.length === 0 ? (
          <Empty icon={Inbox} title="Nothing needs you">
            Questions, approvals, blocked tasks and work to review arrive here.
          </Empty>
        ) : (
          <div className="space-y-4">
            <InboxList entries={entries} working />
            {query.isFetchNextPageError && <FormError error={query.error} />}
            {query.hasNextPage && (
              <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                Show more ({wholeNumber(total - entries.length)})
              </Button>
            )}
          </div>
        )
      }
    </Loaded>
  );
}
