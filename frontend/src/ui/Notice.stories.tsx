import { CircleAlert } from "lucide-react";
import { type Meta, type StoryObj, TEXT } from "@/gallery";
import { Notice } from "./Notice";

export default {
  title: "Parts/Notice",
  component: Notice,
  args: { tone: "warn", icon: CircleAlert, title: "The keychain is locked.", children: "Unlock it, and work goes on." },
  argTypes: { tone: { control: "select", options: ["calm", "warn", "bad"] } },
  parameters: { viewport: { width: 375, height: 300 } },
} satisfies Meta<typeof Notice>;

export const Typical: StoryObj<typeof Notice> = {};

export const Crowded: StoryObj<typeof Notice> = { args: { tone: "bad", title: TEXT.unbroken, children: TEXT.korean } };
