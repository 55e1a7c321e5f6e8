import { crowded, expect, failing, loading, type Meta, type StoryObj } from "@/gallery";
import { CommandPalette } from "./CommandPalette";

interface Args {
  typed: string;
}

type Story = StoryObj<Args>;

/** Types the story's text, and expects `answer` to appear. */
const finds =
  (answer: string | RegExp): Story["play"] =>
  async ({ args, screen, userEvent }) => {
    if (args.typed) await userEvent.type(screen.getByRole("combobox"), args.typed);
    expect(await screen.findByText(answer)).toBeVisible();
  };

export default {
  title: "Shell/Command palette",
  args: { typed: "plan" },
  parameters: { viewport: { width: 800, height: 600 } },
  render: () => <CommandPalette onClose={() => {}} />,
} satisfies Meta<Args>;

export const Commands: Story = { args: { typed: "" }, play: finds("Hire an agent") };

export const Tasks: Story = { play: finds("ACME-9") };

export const Loading: Story = { parameters: { api: loading }, play: finds("Searching…") };

export const Empty: Story = { args: { typed: "yak" }, play: finds(/Nothing matches/) };

export const Failed: Story = { parameters: { api: failing }, play: finds(/Couldn’t search tasks/) };

export const CrowdedNarrow: Story = {
  args: { typed: "100" },
  parameters: { world: crowded, viewport: "phone" },
  play: finds("ACME-10005"),
};
