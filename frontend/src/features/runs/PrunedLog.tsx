import { Link } from "@tanstack/react-router";
import { Archive } from "lucide-react";
import { usePrefix } from "@/features/company/context";
import { fullTime } from "@/ui/format";
import { Notice } from "@/ui/Notice";

export function PrunedLog({ at }: { at: string }) {
  return (
    <Notice tone="calm" icon={Archive} title="This run’s log and transcript were pruned">
      <p>
        They were removed on {fullTime(at)} to save space. Choose how long logs are kept in{" "}
        <Link to="/$prefix/settings" params={usePrefix()} search={{ tab: "health" }} className="link">
          Settings
        </Link>
        .
      </p>
    </Notice>
  );
}
