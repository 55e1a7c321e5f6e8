import { isRecord, textOf } from "@/api/client";
import type { Approval } from "@/api/types";
import { programName } from "@/features/agents/programs";
import { ROLE_NAMES, type Role } from "@/features/agents/roles";
import { capitalised, dollars, isolated, words } from "@/ui/format";

/** Completes "approval …". */
export function requestOf({ type, payload }: Approval): string {
  const name = isolated(textOf(payload, "name") ?? textOf(payload, "agentName") ?? "an agent");
  const title = textOf(payload, "title");
  return {
    hire_agent: `to hire ${name}`,
    change_agent: `to change ${name}`,
    runaway_work: "to let work go on without you",
    start_routine: `to turn on the routine “${name}”`,
    budget_override_required: "to spend past a budget",
    approve_ceo_strategy: title ? `of the strategy “${isolated(title)}”` : "of a strategy",
    request_board_approval: title ? `of “${isolated(title)}”` : "to go ahead",
  }[type];
}

const LABELS: Record<string, string> = {
  adapterType: "Program",
  budgetMonthlyCents: "Monthly budget",
  cwd: "Folder",
  aiConnection: "Account",
  heartbeat: "Timer",
  env: "Variable",
  urlVariable: "Variable for the base URL",
  passVariable: "Variable for the key",
  acpxPermissionMode: "Permission mode",
  codexPermissionMode: "Permission mode",
  opencodePermissionMode: "Permission mode",
  dangerouslySkipPermissions: "Acts without asking",
  dangerouslyBypassApprovalsAndSandbox: "Acts without a sandbox",
};

/** Values that people would not put as the API does. */
const WORDINGS = new Map<string, (value: string) => string>([
  ["adapterType", programName],
  ["role", (role) => ROLE_NAMES[role as Role] ?? role],
  ["budgetMonthlyCents", (cents) => (cents === "0" ? "No limit" : dollars(Number(cents) / 100))],
]);

/** Groups whose own name would add nothing to a label. */
const WRAPPERS = new Set(["adapterConfig", "runtimeConfig", "change", "instructionsBundle", "permissions"]);

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

function collect(facts: Map<string, string>, key: string, value: unknown, path: string[]): void {
  const literal = path.at(-1) === LABELS.env || /\.\w+$/.test(key);
  const here = WRAPPERS.has(key) ? path : [...path, literal ? key : (LABELS[key] ?? capitalised(words(key)))];
  if (typeof value === "object" && value !== null && (isRecord(value) || Object.values(value).some(isRecord))) {
    for (const [inner, nested] of Object.entries(value)) collect(facts, inner, nested, here);
    return;
  }
  const text = Array.isArray(value)
    ? value.join(" ")
    : typeof value === "boolean"
      ? value
        ? "Yes"
        : "No"
      : String(value ?? "");
  if (text === "" || UUID.test(text)) return;
  let label = here.join(" › ");
  while (facts.has(label)) label += " (again)";
  facts.set(label, WORDINGS.get(key)?.(text) ?? text);
}

/** Every value in a request as a labelled line, however it is nested, except ids and what is empty. */
export function factsOf(payload: unknown): [string, string][] {
  const facts = new Map<string, string>();
  for (const [key, value] of Object.entries(isRecord(payload) ? payload : {})) collect(facts, key, value, []);
  return [...facts];
}

export function isUndecided({ status }: Approval): boolean {
  return status === "pending" || status === "revision_requested";
}
