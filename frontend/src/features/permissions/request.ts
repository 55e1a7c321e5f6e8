import type { components } from "@/api/schema";

type Schemas = components["schemas"];
export type PermissionRequest = Schemas["PermissionRequest"];
export type PermissionRule = Schemas["PermissionRule"];
export type Decision = Schemas["PermissionReply"]["decision"];

/** What “always” would cover, as its button says it. */
export const ALWAYS: Record<PermissionRule["scope"], string> = {
  command: "Always allow this exact command",
  edits: "Always allow edits in its folder",
  call: "Always allow this exact request",
};

/** Completes “asks to”. */
export function wishOf({ command, diffs = [], action }: PermissionRequest): string {
  if (command) return "run a command";
  if (diffs.length > 0) return diffs.length === 1 ? "edit a file" : `edit ${diffs.length} files`;
  return action === "read" ? "read something" : "use a tool";
}

/** All that draws nothing, passes for a space or reorders text, apart from the space, tab and line break themselves. */
const UNSEEN = /((?![ \t\n])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

/** Splits text into pieces, of which every second is the name of a character that would not be seen. */
export function spellOut(text: string): string[] {
  return text
    .split(UNSEEN)
    .map((piece, at) => (at % 2 ? `U+${piece.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}` : piece));
}
