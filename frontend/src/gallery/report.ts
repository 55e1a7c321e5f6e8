export type Theme = "light" | "dark";
export type ArgValue = string | number | boolean;

export interface ArgType {
  /** Chosen from the value's type unless given. False shows no control. */
  control?: "text" | "number" | "boolean" | "select" | false;
  options?: readonly (string | number)[];
  description?: string;
}

export interface Control extends Omit<ArgType, "control"> {
  name: string;
  initial: ArgValue;
}

export interface Step {
  name: string;
  /** How many named steps it is inside. */
  depth: number;
  /** A step that the story named, or one thing that it did as a user. */
  kind: "step" | "action";
  state: "running" | "passed" | "failed";
}

export interface LoggedRequest {
  method: string;
  /** The path and query. */
  url: string;
  /** The fixture that matched, such as "GET /api/issues/{id}". */
  route?: string;
  body?: unknown;
  outcome: number | "pending" | "unreachable" | "no fixture";
  reply?: unknown;
}

/** What a story's frame knows about it so far. */
export interface Report {
  state: "playing" | "ready" | "failed";
  failure?: string;
  controls: Control[];
  steps: Step[];
  requests: LoggedRequest[];
  consoleErrors: string[];
}

export interface Finding {
  rule: string;
  impact: "minor" | "moderate" | "serious" | "critical";
  help: string;
  elements: { selector: string; html: string; advice: string }[];
}

/** Whether a finding fails a story. */
export function isSerious({ impact }: Pick<Finding, "impact">): boolean {
  return impact === "serious" || impact === "critical";
}

export interface Audit {
  findings: Finding[];
  /** The opening tags of the elements that scroll sideways. */
  sideways: string[];
}

declare global {
  interface Window {
    /** Checks the story as it stands, with all of axe's rules or only those named. Set in a story's frame. */
    auditStory?: (rules?: string[]) => Promise<Audit>;
  }
}
