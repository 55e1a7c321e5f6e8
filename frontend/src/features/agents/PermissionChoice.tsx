import { Choices } from "@/ui/fields";

interface Props {
  /** What the careful choice means for this agent's program. */
  careful: string;
  free: boolean;
  onChange: (free: boolean) => void;
}

export function PermissionChoice({ careful, free, onChange }: Props) {
  return (
    <Choices
      label="What it may do on this computer"
      value={free ? "free" : "careful"}
      onChange={(value) => onChange(value === "free")}
      options={[
        {
          value: "free",
          label: "Anything you can, without asking",
          detail:
            "It can run any command, and read, change or delete any file that you can. It can use the network and spend money on your account. It will not ask first.",
        },
        { value: "careful", label: "Be more careful", detail: `${careful} It still spends on your account.` },
      ]}
    />
  );
}
