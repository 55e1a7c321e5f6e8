import {
  ago,
  approval,
  expect,
  type Meta,
  managedProvider,
  type PlayContext,
  pending,
  refusal,
  type StoryObj,
  staff,
  TEXT,
  typical,
} from "@/gallery";
import { ApprovalCard } from "./ApprovalCard";

interface Args {
  name: string;
  title: string;
  folder: string;
}

const asked = { requestedByAgentId: staff.ada.id };

export default {
  title: "Approvals/Approval card",
  args: { name: "Noor", title: "Market researcher", folder: "/home/you/projects/research" },
  parameters: { viewport: { width: 800, height: 480 } },
  render: ({ name, title, folder }) => {
    const settings = { adapterType: "claude_local", adapterConfig: { cwd: folder }, reportsTo: staff.ada.id };
    const minor = { role: "researcher", budgetMonthlyCents: 2500 };
    const payload = { name, title, ...settings, ...minor, reasons: ["sets a folder"] };
    return <ApprovalCard approval={approval({ ...asked, payload })} />;
  },
} satisfies Meta<Args>;

type Story = StoryObj<Args>;

export const Hire: Story = {
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "More details" }));
    expect(await canvas.findByText("$25.00")).toBeVisible();
  },
};

export const HireOnAManagedModel: Story = {
  name: "Hire on a managed model",
  parameters: { world: { ...typical, providers: [managedProvider()] } },
  render: ({ name }) => {
    const adapterConfig = { model: `${managedProvider().id}/lantern-large` };
    const payload = { name, adapterType: "opencode_local", adapterConfig };
    return <ApprovalCard approval={approval({ ...asked, payload })} />;
  },
  play: async ({ canvas }) => {
    expect(await canvas.findByText(/lantern-large.*Lantern gateway/)).not.toHaveTextContent("lpr_");
  },
};

export const WiderReach: Story = {
  render: ({ name }) => {
    const adapterConfig = { command: "/opt/tools/claude", env: { DEBUG: "1" }, dangerouslySkipPermissions: true };
    const reasons = ["sets a command", "sets variables", "skips permission prompts"];
    const payload = { name, reasons, change: { adapterConfig } };
    return <ApprovalCard approval={approval({ ...asked, type: "change_agent", payload })} />;
  },
};

const purchase = {
  ...asked,
  type: "request_board_approval",
  payload: { title: "Buy a stock photo", summary: "For the top of the **pricing page**.", price: "$49" },
  updatedAt: ago({ minutes: 2 }),
} as const;

const remark = (body: string, minutes: number, authorAgentId: string | null) => {
  const times = { createdAt: ago({ minutes }), updatedAt: ago({ minutes }) };
  return { id: body, body, authorAgentId, authorUserId: null, approvalId: "", companyId: "", ...times };
};

export const Discussed: Story = {
  render: () => <ApprovalCard approval={approval(purchase)} />,
  parameters: {
    api: {
      "GET /api/approvals/{id}/comments": [
        remark("Is there no free one?", 9, null),
        remark("None that may be used in an advertisement.", 2, staff.ada.id),
      ],
    },
  },
  play: async ({ canvas }) => expect(await canvas.findByText("Is there no free one?")).toBeVisible(),
};

export const SentBack: Story = {
  render: () => {
    const decision = { decisionNote: "Find one under $20.", decidedAt: ago({ minutes: 2 }) };
    return <ApprovalCard approval={approval({ ...purchase, ...decision, status: "revision_requested" })} />;
  },
  play: ({ canvas }) => expect(canvas.queryByRole("button", { name: "Approve" })).toBeNull(),
};

export const Empty: Story = { render: ({ name }) => <ApprovalCard approval={approval({ payload: { name } })} /> };

const press = ({ canvas, userEvent }: PlayContext<Args>, name: string) =>
  userEvent.click(canvas.getByRole("button", { name }));

export const Approving: Story = {
  parameters: { api: { "POST /api/approvals/{id}/approve": pending } },
  play: async (context) => {
    await context.userEvent.type(context.canvas.getByRole("textbox", { name: "Note" }), "Welcome");
    await press(context, "Approve");
    expect(context.canvas.getByRole("button", { name: "Decline" })).toBeDisabled();
  },
};

export const Failed: Story = {
  parameters: { api: { "POST /api/approvals/{id}/reject": refusal(409, "This request was already decided.") } },
  play: async (context) => {
    await press(context, "Decline");
    expect(await context.canvas.findByRole("alert")).toHaveTextContent("already decided");
  },
};

export const CrowdedNarrow: Story = {
  args: { name: "ليلى عبد الرحمن 2", title: TEXT.arabic, folder: `/home/${TEXT.unbroken}/${TEXT.japanese}` },
  parameters: { viewport: "phone" },
};
