import { isRecord, textOf } from "@/api/client";
import type { Activity } from "@/api/types";
import { PRIORITY_NAMES, STATUS_NAMES } from "@/features/tasks/vocabulary";
import { isolated, words } from "@/ui/format";
import { moneyPhrase } from "./money";
import { permissionPhrase } from "./permissions";

/** In each phrase, % stands for the record that was acted on, and # for what an approval is for. */
export const PHRASES: Record<string, string> = {
  "company.created": "created the company %",
  "company.imported": "imported the package of %",
  "company.updated": "changed the settings of %",
  "project.created": "created the project %",
  "project.updated": "changed the project %",
  "project.archived": "archived the project %",
  "project.restored": "restored the project %",
  "project.deleted": "deleted the project %",
  "project.workspace_created": "gave a folder to the project %",
  "project.workspace_updated": "changed the folder of the project %",
  "project.workspace_deleted": "took a folder from the project %",
  "goal.created": "set the goal %",
  "goal.updated": "changed the goal %",
  "goal.deleted": "deleted the goal %",
  "issue.changes_merged": "merged the changes of %",
  "issue.changes_discarded": "discarded the changes of %",
  "agent.created": "added the agent %",
  "agent.hire_created": "hired %",
  "agent.updated": "changed the settings of %",
  "agent.approved": "allowed % to start work",
  "agent.paused": "paused %",
  "agent.resumed": "resumed %",
  "agent.terminated": "terminated %",
  "agent.deleted": "deleted %",
  "agent.key_created": "made an API key for %",
  "agent.key_revoked": "revoked an API key of %",
  "agent.permissions_updated": "changed the permissions of %",
  "agent.instructions_file_updated": "edited the instructions of %",
  "agent.instructions_file_deleted": "deleted an instructions file of %",
  "label.created": "created the label %",
  "label.updated": "changed the label %",
  "label.deleted": "deleted the label %",
  "issue.created": "created %",
  "issue.checked_out": "started work on %",
  "issue.released": "stopped working on %",
  "issue.comment_added": "commented on %",
  "issue.document_created": "added a document to %",
  "issue.document_updated": "revised a document of %",
  "issue.document_deleted": "deleted a document of %",
  "issue.attachment_added": "attached a file to %",
  "issue.attachment_removed": "removed a file from %",
  "issue.thread_interaction_created": "asked for an account on %",
  "issue.connection_intent_connected": "connected the account needed for %",
  "issue.thread_interaction_rejected": "declined to connect an account for %",
  "issue.thread_interaction_cancelled": "withdrew the request for an account on %",
  "issue.thread_interaction_expired": "withdrew the request for an account on %",
  "issue.approval_linked": "made % wait for an approval",
  "issue.approval_unlinked": "let % go on without an approval",
  "routine.created": "set up the routine %",
  "routine.updated": "changed the routine %",
  "routine.deleted": "deleted the routine %",
  "routine.trigger_created": "added a way to start the routine %",
  "routine.trigger_updated": "changed when the routine % runs",
  "routine.trigger_deleted": "removed a way to start the routine %",
  "routine.trigger_secret_rotated": "made a new webhook secret for the routine %",
  "routine.run_triggered": "ran the routine %",
  "secret.created": "added the secret %",
  "secret.updated": "changed the secret %",
  "secret.rotated": "replaced the value of the secret %",
  "secret.deleted": "deleted the secret %",
  "routine.activated": "turned on the routine %",
  "routine.paused": "paused the routine %",
  "routine.archived": "archived the routine %",
  "ai_connection.connected": "connected the account %",
  "ai_connection.reconnected": "renewed the account %",
  "ai_connection.updated": "changed the account %",
  "ai_connection.granted": "brought in the account % from another company",
  "ai_connection.default_changed": "made % the default account",
  "ai_connection.needs_attention": "found that the account % needs attention",
  "tool_connection.grant_revoked": "removed the account %",
  "approval.created": "asked for approval #",
  "approval.approved": "approved the request #",
  "approval.rejected": "declined the request #",
  "approval.cancelled": "withdrew the request #",
  "approval.revision_requested": "asked for changes to the request #",
  "approval.resubmitted": "revised the request #",
  "approval.comment_added": "commented on the request #",
  "environment.lease_acquired": "began a run in the environment %",
  "environment.lease_released": "ended a run in the environment %",
  "permission.requested": "asked for your permission",
  "runner.api_called": "made a change through the API in a run for %",
  "company.tools_switched": "switched the native runner’s tools of %",
  "heartbeat.invoked": "woke %",
  "heartbeat.cancelled": "stopped a run",
};

const REQUESTS: Record<string, string> = {
  hire_agent: "to hire %",
  change_agent: "to change %",
  budget_override_required: "to spend past the budget of %",
  start_routine: "to turn on the routine %",
  runaway_work: "to let agents go on unattended",
};

/** For each kind of card but a connection's: asking, agreeing, and what the card is called. */
const CARDS: Record<string, [string, string, string]> = {
  ask_user_questions: ["asked a question on %", "answered a question on %", "a question"],
  request_confirmation: ["asked for confirmation on %", "gave confirmation on %", "a request for confirmation"],
  request_checkbox_confirmation: ["asked for a choice on %", "made a choice on %", "a request to choose"],
  suggest_tasks: ["suggested tasks for %", "accepted tasks suggested for %", "the tasks suggested"],
};

function cardPhrase(action: string, [asked, agreed, name]: [string, string, string]): string {
  if (action.endsWith("created")) return asked;
  if (action.endsWith("answered") || action.endsWith("accepted")) return agreed;
  if (action.endsWith("rejected")) return `declined ${name} on %`;
  return `${action.endsWith("expired") ? "closed" : "withdrew"} ${name} on %`;
}

const FIELDS: Record<string, string> = {
  title: "renamed %",
  description: "edited the description of %",
  projectId: "changed the project of %",
  goalId: "changed the goal of %",
  parentId: "changed the parent of %",
  labelIds: "changed the labels of %",
  blockedByIssueIds: "changed what blocks %",
};

type NameOf = (agentId: string) => string;

/** An update's details hold the new values, and under `_previous` the old values of the fields that changed. */
function taskChange(details: Activity["details"], nameOf: NameOf): string {
  const changed = isRecord(details._previous) ? details._previous : {};
  const became = (field: string) => (field in changed ? textOf(details, field) : undefined);
  const named = (field: string, names: Record<string, string>) => names[became(field) ?? ""]?.toLowerCase();
  const assignee = became("assigneeAgentId");
  const status = named("status", STATUS_NAMES);
  const priority = named("priority", PRIORITY_NAMES);
  if (assignee) return `gave % to ${isolated(nameOf(assignee))}`;
  if (status) return `marked % as ${status}`;
  if ("assigneeAgentId" in changed) return "unassigned %";
  if (priority) return `gave % ${priority} priority`;
  return Object.entries(FIELDS).find(([field]) => field in changed)?.[1] ?? "changed %";
}

function subjectOf(details: Activity["details"], nameOf: NameOf): string | undefined {
  if (details.identifier) return textOf(details, "title");
  const agentId = textOf(details, "agentId");
  return textOf(details, "name") ?? (agentId && nameOf(agentId));
}

function phraseOf({ action, details }: Pick<Activity, "action" | "details">, nameOf: NameOf): string | undefined {
  if (action === "issue.updated") return taskChange(details, nameOf);
  if (action === "heartbeat.cancelled" && details.agentId) return "stopped a run by %";
  if (action === "runner.api_called" && details.ok === false) return "tried a change through the API in a run for %";
  if (action === "company.tools_switched" && details.switch) {
    return `turned ${details.switch === "hiring" ? "hiring" : "the API tools"} ${details.on ? "on" : "off"} for the native runner`;
  }
  const card = CARDS[textOf(details, "interactionKind") ?? ""];
  if (card) return cardPhrase(action, card);
  return PHRASES[action]?.replace("#", REQUESTS[textOf(details, "type") ?? ""] ?? "for %");
}

export interface Sentence {
  actor: string;
  before: string;
  /** The name of the record acted on, if the sentence has one. */
  subject?: string;
  after: string;
}

/**
 * An activity row in plain words. An action that this build does not know is still put into words.
 * `pluginName` is for a row that has a `pluginKey`, which stands in for it once the plugin has gone.
 */
export function sentenceOf(
  row: Pick<Activity, "action" | "actorType" | "actorId" | "details">,
  nameOf: NameOf,
  pluginName = textOf(row.details, "pluginKey"),
): Sentence {
  const { action, actorType, actorId, details } = row;
  const isReport = action === "plugin.activity";
  const plugin = isReport ? (textOf(details, "name") ?? pluginName) : pluginName;
  // A plugin chooses its own name, which must not pass for a person's or an agent's.
  const system = plugin ? `The plugin ${isolated(plugin)}` : "Paperclip";
  if (isReport) return { actor: system, before: `reported: ${isolated(textOf(details, "message") ?? "")}`, after: "" };
  const actor = { user: "You", system, agent: nameOf(actorId) }[actorType];
  const through = plugin && actorType !== "system" ? `, through the plugin ${isolated(plugin)}` : "";
  const name = subjectOf(details, nameOf);
  const unknown = `recorded “${words(action).replace(/^issue/, "task")}”${name ? " for %" : ""}`;
  const phrase = moneyPhrase(row) ?? permissionPhrase(row) ?? phraseOf(row, nameOf) ?? unknown;
  const slot = phrase.indexOf("%");
  if (slot < 0) return { actor, before: phrase, after: through };
  return { actor, before: phrase.slice(0, slot), subject: name, after: phrase.slice(slot + 1) + through };
}
