import { Plus } from "lucide-react";
import type { Meta, StoryObj } from "@/gallery";
import { Button } from "./Button";

const VARIANTS = ["primary", "secondary", "ghost", "danger"] as const;

export default {
  title: "Parts/Button",
  args: { children: "Add subtask", size: "medium", busy: false, disabled: false },
  argTypes: { size: { control: "select", options: ["small", "medium"] } },
  parameters: { viewport: { width: 800, height: 200 } },
  render: (args) => (
    <div className="flex flex-wrap gap-2">
      {VARIANTS.map((variant) => (
        <Button key={variant} variant={variant} icon={Plus} {...args} />
      ))}
    </div>
  ),
} satisfies Meta<typeof Button>;

export const Variants: StoryObj<typeof Button> = {};

export const Busy: StoryObj<typeof Button> = { args: { busy: true } };
