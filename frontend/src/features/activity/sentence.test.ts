import { expect, test } from "vitest";
import { sentenceOf } from "./sentence";

const task = { identifier: "LAN-1", title: "Reach 100% cover" };

test.each([
  ["issue.comment_added", task, "Noor commented on Reach 100% cover"],
  [
    "issue.updated",
    { ...task, status: "in_review", _previous: { status: "todo" } },
    "Noor marked Reach 100% cover as in review",
  ],
  [
    "issue.updated",
    { ...task, assigneeAgentId: "x", _previous: { assigneeAgentId: null } },
    "Noor gave Reach 100% cover to Noor",
  ],
  [
    "issue.updated",
    { ...task, assigneeAgentId: null, _previous: { assigneeAgentId: "x" } },
    "Noor unassigned Reach 100% cover",
  ],
  ["agent.hire_created", { name: "Ida", title: "Editor" }, "Noor hired Ida"],
  ["heartbeat.cancelled", {}, "Noor stopped a run"],
  ["heartbeat.cancelled", { agentId: "x" }, "Noor stopped a run by Noor"],
  ["approval.created", { type: "hire_agent", name: "Ida" }, "Noor asked for approval to hire Ida"],
  ["approval.rejected", { type: "change_agent", name: "Ida" }, "Noor declined the request to change Ida"],
  ["approval.resubmitted", { type: "request_board_approval", name: "Paper" }, "Noor revised the request for Paper"],
  [
    "issue.thread_interaction_answered",
    { ...task, interactionKind: "ask_user_questions" },
    "Noor answered a question on Reach 100% cover",
  ],
  ["issue.label_added", task, "Noor recorded “task label added” for Reach 100% cover"],
])("%s reads as a sentence", (action, details, text) => {
  const {
    actor,
    before,
    subject = "",
    after,
  } = sentenceOf({ action, details, actorType: "agent", actorId: "1" }, () => "Noor");
  expect(`${actor} ${before}${subject}${after}`).toBe(text);
});

test.each([
  ["system", "issue.document_deleted", task, "Chat", "The plugin Chat deleted a document of Reach 100% cover"],
  ["system", "issue.created", task, undefined, "The plugin acme.chat created Reach 100% cover"],
  ["agent", "issue.created", task, "Chat", "Noor created Reach 100% cover, through the plugin Chat"],
  [
    "agent",
    "plugin.activity",
    { name: "Chat", message: "Sent 5% of #1" },
    undefined,
    "The plugin Chat reported: Sent 5% of #1",
  ],
] as const)("a plugin is named when %s does %s", (actorType, action, details, name, text) => {
  const row = { action, actorType, actorId: "1", details: { ...details, pluginKey: "acme.chat" } };
  const { actor, before, subject = "", after } = sentenceOf(row, () => "Noor", name);
  expect(`${actor} ${before}${subject}${after}`).toBe(text);
});
