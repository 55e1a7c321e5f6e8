// The twin of steps.go. Calls of the host go through the SDK's own clients, so theirs are the wire shapes.

const notes = new Map();
let changed;
let announce = () => {};

export function note(kind, value) {
  notes.set(kind, [...(notes.get(kind) ?? []), value]);
  announce();
  changed = undefined;
}

/** Returns the notes of a kind once there are at least count. */
export async function awaitNotes(kind, count) {
  while ((notes.get(kind) ?? []).length < count) {
    changed ??= new Promise((resolve) => {
      announce = resolve;
    });
    await changed;
  }
  return notes.get(kind) ?? [];
}

/** The arguments of the clients that do not take the params as one object. A star is that object. */
const signatures = {
  "config.get": "companyId",
  "secrets.resolve": "secretRef *",
  "state.set": "* value",
  "events.emit": "name companyId payload",
  "metrics.write": "name value tags",
  "telemetry.track": "eventName dimensions",
  "companies.get": "companyId",
  "issues.get": "issueId companyId",
  "issues.update": "issueId patch companyId actor",
  "issues.listComments": "issueId companyId",
  "issues.createComment": "issueId body companyId *",
  "issues.documents.list": "issueId companyId",
  "issues.documents.get": "issueId key companyId",
  "issues.documents.delete": "issueId key companyId",
  "agents.get": "agentId companyId",
  "agents.invoke": "agentId companyId *",
  "agents.sessions.create": "agentId companyId *",
  "agents.sessions.list": "agentId companyId",
  "agents.sessions.sendMessage": "sessionId companyId *",
  "agents.sessions.close": "sessionId companyId",
  "projects.get": "projectId companyId",
  "projects.listWorkspaces": "projectId companyId",
  "projects.getPrimaryWorkspace": "projectId companyId",
  "projects.getWorkspaceForIssue": "issueId companyId",
  "goals.get": "goalId companyId",
  "goals.update": "goalId patch companyId",
  "approvals.get": "approvalId companyId",
  "approvals.decide": "approvalId * companyId",
};

const special = {
  "probe.note": (_, { kind }) => note(kind, true),
  "probe.await": (_, { kind, count }) => awaitNotes(kind, count),
  "probe.later": (ctx, params) => void run(ctx, params).then((outcomes) => note(params.kind, outcomes)),
  "probe.fail": (_, { message }) => Promise.reject(new Error(message)),
  "probe.log": (ctx, { message }) => ctx.logger.warn(message, { detail: message }),
  "probe.print": (ctx, { stream, chunk }) => ctx.execution.log(stream, chunk),
  "span.record": (ctx, { name, attributes }) => ctx.tracer.startSpan(name, { attributes }).end(),
  "events.subscribe": (ctx, { eventPattern, filter }) => void ctx.events.on(eventPattern, filter, () => {}),
  "http.fetch": async (ctx, { url, init }) => {
    const response = await ctx.http.fetch(url, init);
    return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.text() };
  },
  "issues.create": (ctx, params) => ctx.issues.create({ ...params, actor: params }),
};

function take(ctx, method, params) {
  if (special[method]) {
    return special[method](ctx, params);
  }
  const client = method.split(".").reduce((within, name) => within[name], ctx);
  const whole = method.endsWith("sendMessage")
    ? { ...params, onEvent: (event) => note(`session:${event.eventType}`, event) }
    : params;
  return client(...(signatures[method] ?? "*").split(" ").map((name) => (name === "*" ? whole : params[name])));
}

export async function run(ctx, holder) {
  const outcomes = [];
  for (const { method, params, fatal } of holder?.steps ?? []) {
    try {
      outcomes.push({ result: (await take(ctx, method, params ?? {})) ?? null });
    } catch (error) {
      if (fatal) {
        throw error;
      }
      outcomes.push({ code: error.code ?? 0, message: error.message });
    }
  }
  return outcomes;
}
