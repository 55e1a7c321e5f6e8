import type { Meta, StoryObj } from "@/gallery";
import { Avatar, Badge } from "./marks";

export default {
  title: "Parts/Marks",
  parameters: { viewport: { width: 800, height: 200 } },
} satisfies Meta;

export const Avatars: StoryObj<{ name: string; square: boolean }> = {
  args: { name: "Ada", square: false },
  render: ({ name, square }) => (
    <div className="flex gap-2">
      {[name, "山田", "ليلى", "Александра", "🇯🇵 Tokyo", "👩‍🚀 Pilot"].map((each) => (
        <Avatar key={each} name={each} size="large" square={square} />
      ))}
    </div>
  ),
};

export const Badges: StoryObj<{ label: string }> = {
  args: { label: "Needs an account" },
  render: ({ label }) => (
    <div className="flex flex-wrap gap-2">
      {(["plain", "accent", "good", "warn", "bad"] as const).map((tone) => (
        <Badge key={tone} tone={tone}>
          {label}
        </Badge>
      ))}
    </div>
  ),
};
