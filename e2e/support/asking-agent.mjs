// An ACP agent that asks to run a command twice, to edit a file and to run a second command, one after
// another. It then finishes its task with a summary of what it was told.
import { createInterface } from "node:readline";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const waiting = new Map();
let session;

async function ask(toolCallId, call) {
  const options = ["allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind, name: kind }));
  const params = { sessionId: "only", toolCall: { toolCallId, ...call }, options };
  send({ id: toolCallId, method: "session/request_permission", params });
  const { outcome } = await new Promise((resolve) => waiting.set(toolCallId, resolve));
  const allowed = outcome.optionId === "allow_once";
  const update = { sessionUpdate: "tool_call_update", toolCallId, status: allowed ? "completed" : "failed" };
  send({ method: "session/update", params: { sessionId: "only", update } });
  return allowed ? "yes" : "no";
}

async function finish(prompt, summary) {
  const criteria = [...prompt.matchAll(/criterionId "(\w+)"/g)].map(([, criterionId]) => ({
    criterionId,
    status: "satisfied",
    evidenceRefs: [],
  }));
  const contractRevision = prompt.match(/contractRevision "(\d+)"/)[1];
  const completionClaim = { contractRevision, objectiveSatisfied: true, criteria, remainingWork: [] };
  const claim = { reportedWorkDisposition: "done", summary, evidence: [], verification: [], completionClaim };
  const [{ url, headers }] = session.mcpServers;
  await fetch(url, {
    method: "POST",
    headers: {
      ...Object.fromEntries(headers.map(({ name, value }) => [name, value])),
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: "paperclip_finish", arguments: claim },
    }),
  });
}

const command = (text) => ({ title: "Terminal", kind: "execute", rawInput: { command: text } });

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { mcpCapabilities: { http: true } } }),
  "session/new": (params) => {
    session = params;
    return { sessionId: "only" };
  },
  "session/prompt": async ({ prompt }) => {
    const change = { type: "diff", path: `${session.cwd}/legend.txt`, oldText: "Quay\n", newText: "Pier\n" };
    const told = [
      await ask("1", command("make maps")),
      await ask("2", command("make maps")),
      await ask("3", { title: "Edit", kind: "edit", content: [change] }),
      await ask("4", command("make \u202eclean")),
    ];
    await finish(prompt.map(({ text }) => text).join("\n"), `I was told ${told.join(", ")}.`);
    return { stopReason: "end_turn" };
  },
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (!method) waiting.get(id)(result);
  else if (methods[method]) send({ id, result: await methods[method](params) });
});
