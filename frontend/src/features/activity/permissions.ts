import { textOf } from "@/api/client";
import type { Activity } from "@/api/types";
import { isolated } from "@/ui/format";

/** Only the first % of a phrase stands for the agent, so each has one before the command, which may have its own. */
const OPENINGS: Record<string, string> = {
  "permission.allowed": "allowed % to",
  "permission.denied": "did not allow % to",
  "permission.withdrawn": "withdrew the request of % to",
  "permission.rule_added": "chose to always allow % to",
  "permission.rule_removed": "stopped always allowing % to",
};

export function permissionPhrase({ action, details }: Pick<Activity, "action" | "details">): string | undefined {
  const opening = OPENINGS[action];
  return opening && `${opening} ${isolated(textOf(details, "summary") ?? "use a tool")}`;
}
