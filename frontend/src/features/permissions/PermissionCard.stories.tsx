import { agent, empty, expect, type Meta, type StoryObj, staff, TEXT } from "@/gallery";
import { PermissionCards } from "./PermissionCard";
import type { PermissionRequest, PermissionRule } from "./request";

const folder = "/home/you/projects/website";
const createdAt = "2026-01-31T09:00:00Z";

const asking = (id: string, given: Partial<PermissionRequest>): PermissionRequest => ({
  id,
  agentId: staff.ada.id,
  runId: "run",
  status: "pending",
  summary: "",
  folder,
  createdAt,
  ...given,
});

const patch = `@@ -12,3 +12,4 @@
 <h1>Pricing</h1>
-<p>From $9 a month.</p>
+<p>From $12 a month.</p>
+<p>Cancel at any time.</p>
 <a href="/signup">Start</a>
`;

const cards = (...requests: PermissionRequest[]) => (
  <div className="mx-auto max-w-2xl p-4">
    <PermissionCards requests={requests} />
  </div>
);

export default { title: "Cards/Permission" } satisfies Meta;

export const Typical: StoryObj = {
  render: () =>
    cards(
      asking("1", { action: "execute", command: "npm test -- pricing", always: "command" }),
      asking("2", { action: "edit", diffs: [{ path: `${folder}/pricing.html`, patch }], always: "edits" }),
      asking("3", { action: "other", title: "Fetch", input: '{"url":"https://example.com"}', always: "call" }),
    ),
};

export const CrowdedNarrow: StoryObj = {
  parameters: { viewport: { width: 375, height: 1700 } },
  render: () =>
    cards(
      asking("1", { command: `cat \u202etxt.hs\u202c\u00a0${TEXT.unbroken} # ${TEXT.japanese}`, always: "command" }),
      asking("2", { command: `ls${"\n".repeat(41)}make clean`, input: "In /srv/shop" }),
    ),
  play: async ({ canvas, userEvent }) => {
    expect(await canvas.findByText("U+202E")).toBeVisible();
    await userEvent.click(canvas.getByRole("button", { name: "Show all" }));
    expect(canvas.getByText(/make clean/)).toBeVisible();
  },
};

const native = agent({
  name: "Ada",
  adapterType: "paperclip_runner",
  adapterConfig: { provider: "acpx", acpxPermissionMode: "approve-reads" },
});

const rules: PermissionRule[] = [
  { id: "1", agentId: native.id, scope: "command", text: "npm test -- pricing", createdAt },
  { id: "2", agentId: native.id, scope: "edits", text: "", createdAt },
];

export const OnTheAgentsPage: StoryObj = {
  parameters: {
    address: "/ACME/agents/ada?tab=settings",
    world: { ...empty, agents: [native] },
    viewport: { width: 1200, height: 1500 },
    api: { "GET /api/agents/{id}/permission-rules": rules },
  },
};
