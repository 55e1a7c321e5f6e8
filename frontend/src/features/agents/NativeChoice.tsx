import { Choice } from "@/ui/Choice";
import type { Kind } from "./programs";

/** Each program that can be driven both ways: from its command line, and natively. */
const PAIRS: [plain: Kind, native: Kind][] = [
  ["claude", "claudeNative"],
  ["codex", "codexNative"],
  ["opencode", "opencodeNative"],
];

export function pairOf(kind: Kind): [plain: Kind, native: Kind] | undefined {
  return PAIRS.find((pair) => pair.includes(kind));
}

export function NativeChoice({ kind, onChange }: { kind: Kind; onChange: (kind: Kind) => void }) {
  const [plain, native] = pairOf(kind) ?? [];
  if (!plain || !native) return null;
  const asks = plain === "opencode" ? "" : " It can also ask you before commands and edits.";
  return (
    <Choice
      roomy
      label="Use the native runner"
      detail={`It handles tasks with the app’s own tools, and its report is checked before a task counts as done.${asks}`}
      checked={kind === native}
      onToggle={() => onChange(kind === native ? plain : native)}
    />
  );
}
