import { expect, type Meta, type PlayContext, pending, project, refusal, type StoryObj, TEXT } from "@/gallery";
import { ProjectDialog } from "./ProjectDialog";

interface Args {
  name: string;
  folder: string;
  exists: boolean;
}

const website = project({ name: "Website" });
const CREATE = "POST /api/companies/{companyId}/projects";

export default {
  title: "Projects/Project dialog",
  args: { name: "Website", folder: "/home/you/projects/website", exists: false },
  parameters: { viewport: { width: 800, height: 600 } },
  beforeEach: ({ args: { exists, ...fields } }) =>
    localStorage.setItem(`draft:project:${exists ? website.id : website.companyId}`, JSON.stringify(fields)),
  render: ({ exists }) => (
    <ProjectDialog project={exists ? website : undefined} onSaved={() => {}} onClose={() => {}} />
  ),
} satisfies Meta<Args>;

type Story = StoryObj<Args>;

const create = ({ screen, userEvent }: PlayContext<Args>) =>
  userEvent.click(screen.getByRole("button", { name: "Create project" }));

export const Empty: Story = { args: { name: "", folder: "" } };

export const Saving: Story = {
  parameters: { api: { [CREATE]: pending } },
  play: async (context) => {
    await create(context);
    expect(context.screen.getByRole("button", { name: "Create project" })).toHaveAttribute("aria-disabled", "true");
  },
};

export const Failed: Story = {
  parameters: { api: { [CREATE]: refusal(422, "There is no folder at /home/you/projects/website.") } },
  play: async (context) => {
    await create(context);
    expect(await context.screen.findByRole("alert")).toHaveTextContent("There is no folder");
  },
};

export const CrowdedNarrow: Story = {
  args: { name: TEXT.arabic, folder: `/home/you/${TEXT.japanese}`, exists: true },
  parameters: { viewport: "phone" },
};
