import { useCompany } from "@/features/company/context";

const MOST_SHOWN = 999;

/** The number beside the inbox's name in the sidebar. */
export function InboxCount() {
  const { inboxCount = 0 } = useCompany();
  return (
    inboxCount > 0 && (
      <span className="ml-auto min-w-5 rounded-full bg-accent px-1.5 text-center text-xs leading-4.5 text-white tabular-nums">
        {inboxCount > MOST_SHOWN ? `${MOST_SHOWN}+` : inboxCount}
      </span>
    )
  );
}
