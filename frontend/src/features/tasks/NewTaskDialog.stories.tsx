import { crowded, empty, expect, type Meta, type PlayContext, pending, refusal, type StoryObj, TEXT } from "@/gallery";
import { NewTaskDialog } from "./NewTaskDialog";

interface Args {
  title: string;
  description: string;
}

const CREATE = "POST /api/companies/{companyId}/issues";

export default {
  title: "Tasks/New task",
  args: { title: "Add a page about refunds", description: "Keep it to one screen, and link to it from the footer." },
  parameters: { viewport: { width: 800, height: 600 } },
  beforeEach: ({ args, world }) =>
    localStorage.setItem(`draft:new-task:${world.companies[0]?.id}`, JSON.stringify(args)),
  render: () => <NewTaskDialog preset={{}} onClose={() => {}} />,
} satisfies Meta<Args>;

type Story = StoryObj<Args>;

const press = ({ screen, userEvent }: PlayContext<Args>, name: string) =>
  userEvent.click(screen.getByRole("button", { name }));

export const Assigned: Story = {
  play: async (context) => {
    await press(context, "Assignee");
    await context.userEvent.keyboard("gra{Enter}");
    expect(await context.screen.findByText("Grace will pick it up.")).toBeVisible();
    expect(await context.screen.findByRole("button", { name: "Website" })).toBeVisible();
  },
};

export const Empty: Story = {
  args: { title: "", description: "" },
  parameters: { world: empty },
  play: ({ screen }) => expect(screen.getByRole("button", { name: "Create Task" })).toBeDisabled(),
};

export const Creating: Story = {
  parameters: { api: { [CREATE]: pending } },
  play: async (context) => {
    await press(context, "Create Task");
    expect(context.screen.getByRole("button", { name: "Create Task" })).toHaveAttribute("aria-disabled", "true");
  },
};

export const Failed: Story = {
  parameters: { api: { [CREATE]: refusal(500, "The disk is full, so nothing was saved.") } },
  play: async (context) => {
    await press(context, "Create Task");
    expect(await context.screen.findByRole("alert")).toHaveTextContent("The disk is full");
    expect(context.screen.getByRole("textbox", { name: "Task title" })).toHaveValue(context.args.title);
  },
};

export const CrowdedNarrow: Story = {
  args: { title: TEXT.arabic, description: Object.values(TEXT).join("\n") },
  parameters: { world: crowded, viewport: "phone" },
  play: async (context) => {
    await press(context, "Assignee");
    await context.userEvent.keyboard("{Enter}");
    expect(await context.screen.findByRole("button", { name: TEXT.arabic })).toBeVisible();
  },
};
