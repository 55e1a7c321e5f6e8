import type { paths } from "./schema";

type Json<T> = T extends { content: { "application/json": infer Body } } ? Body : never;
type Reply<P extends keyof paths> = paths[P] extends { get: { responses: { 200: infer R } } } ? Json<R> : never;
type Patch<P extends keyof paths> = paths[P] extends { patch: { requestBody?: infer B } } ? Json<B> : never;

export type Instance = Reply<"/api/instance">;
export type Program = Instance["programs"][number];
export type Prices = Reply<"/api/instance/prices">;
export type Company = Reply<"/api/companies">[number];
export type Account = Reply<"/api/companies/{companyId}/ai-connections">["connections"][number];
export type Model = Reply<"/api/models">["models"][number];
export type ModelFilter = NonNullable<paths["/api/models"]["get"]["parameters"]["query"]>;
/** An endpoint that the user added, or a provider that their organisation manages. */
export type ModelProvider = Reply<"/api/model-providers">[number];
export type Organisation = Reply<"/api/organisation">;
export type SignInAttempt = Reply<"/api/companies/{companyId}/ai-connections/local/attempts/{id}">;
export type Trial = Reply<"/api/trials/{companyId}">;
export type TrialStep = Trial["steps"][number];
export type Activity = Reply<"/api/companies/{companyId}/activity">[number];
export type Agent = Reply<"/api/companies/{companyId}/agents">[number];
export type AgentChange = Patch<"/api/agents/{id}">;
export type Environment = Reply<"/api/environments/{id}">;
export type Lease = Reply<"/api/environment-leases/{id}">;
export type SandboxProvider = Reply<"/api/companies/{companyId}/environments/capabilities">["sandboxProviders"][number];
export type Probe = Json<paths["/api/environments/{id}/probe"]["post"]["responses"][200]>;
export type Project = Reply<"/api/companies/{companyId}/projects">[number];

export type Task = Reply<"/api/companies/{companyId}/issues">[number];
export type TaskDetail = Reply<"/api/issues/{id}">;
export type TaskChange = Patch<"/api/issues/{id}">;
export type TaskStatus = Task["status"];
export type Priority = Task["priority"];
export type Wait = NonNullable<Task["wait"]>;

export type Thread = Reply<"/api/issues/{id}/thread">;
export type Comment = Thread["comments"][number];
export type Attachment = Thread["attachments"][number];
export type Card = Thread["interactions"][number];
export type Approval = Thread["approvals"][number];

export type Run = Reply<"/api/heartbeat-runs/{id}">;
export type TranscriptEntry = Reply<"/api/heartbeat-runs/{id}/transcript">[number];
export type ToolCall = NonNullable<TranscriptEntry["tool"]>;
