import { Choices } from "@/ui/fields";
import { type Mode, modesOf, SCALES } from "./modes";
import type { Kind } from "./programs";

interface Props {
  kind: Kind;
  mode: Mode;
  onChange: (mode: Mode) => void;
}

export function PermissionChoice({ kind, mode, onChange }: Props) {
  const caveat = kind === "acp" ? " This holds only for what the program asks about." : "";
  const wording: Record<Mode, { label: string; detail: string }> = {
    free: {
      label: "Anything you can, without asking",
      detail:
        "It can run any command, and read, change or delete any file that you can. It can use the network and spend money on your account. It will not ask first.",
    },
    careful: { label: "Be more careful", detail: `${SCALES[kind].careful} It still spends on your account.` },
    ask: {
      label: "Ask me first",
      detail: `Commands and edits wait for your answer, in the task and in your inbox. What you allow runs as you.${caveat}`,
    },
    refuse: {
      label: "No commands or edits",
      detail: `They are refused without asking you. It can still plan, delegate and write documents here.${caveat}`,
    },
  };
  return (
    <Choices
      label="What it may do on this computer"
      value={mode}
      onChange={onChange}
      options={modesOf(kind).map((value) => ({ value, ...wording[value] }))}
    />
  );
}
