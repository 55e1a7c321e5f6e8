import type { Kind as Place } from "@/features/environments/kinds";
import { Choices } from "@/ui/fields";
import { type Mode, modesOf, SCALES } from "./modes";
import type { Kind } from "./programs";

interface Props {
  kind: Kind;
  place: Place;
  mode: Mode;
  onChange: (mode: Mode) => void;
}

const ELSEWHERE = { where: "there", free: "Anything, without asking", allowed: "there" };

/** How far an agent's reach goes in each kind of place. */
const REACH: Record<Place, { where: string; free: string; files: string; allowed: string }> = {
  plain: {
    where: "on this computer",
    free: "Anything you can, without asking",
    files: "read, change or delete any file that you can",
    allowed: "as you",
  },
  sandbox: {
    ...ELSEWHERE,
    where: "in the sandbox",
    files: "change or delete any file in the folders that it is given",
    allowed: "in the sandbox",
  },
  ssh: { ...ELSEWHERE, files: "read, change or delete any file that its user on the host can" },
  provided: { ...ELSEWHERE, files: "read, change or delete any file on its machine" },
};

export function PermissionChoice({ kind, place, mode, onChange }: Props) {
  const reach = REACH[place];
  const caveat = kind === "acp" ? " This holds only for what the program asks about." : "";
  const wording: Record<Mode, { label: string; detail: string }> = {
    free: {
      label: reach.free,
      detail: `It can run any command, and ${reach.files}. It can use the network and spend money on your account. It will not ask first.`,
    },
    careful: { label: "Be more careful", detail: `${SCALES[kind].careful} It still spends on your account.` },
    ask: {
      label: "Ask me first",
      detail: `Commands and edits wait for your answer, in the task and in your inbox. What you allow runs ${reach.allowed}.${caveat}`,
    },
    refuse: {
      label: "No commands or edits",
      detail: `They are refused without asking you. It can still plan, delegate and write documents here.${caveat}`,
    },
  };
  return (
    <Choices
      label={`What it may do ${reach.where}`}
      value={mode}
      onChange={onChange}
      options={modesOf(kind).map((value) => ({ value, ...wording[value] }))}
    />
  );
}
