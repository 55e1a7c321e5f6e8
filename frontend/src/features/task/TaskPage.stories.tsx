import {
  ago,
  approval,
  comment,
  crowded,
  expect,
  failing,
  idOf,
  loading,
  type Meta,
  refusal,
  type StoryObj,
  staff,
  TEXT,
  waitFor,
} from "@/gallery";
import { RECEIPTS_ID, taskChanges, withReceipts } from "./task.fixtures";

export default {
  title: "Tasks/Task page",
  parameters: { address: "/ACME/issues/ACME-2" },
} satisfies Meta;

const RECEIPTS = "/ACME/issues/ACME-20";

export const LiveRun: StoryObj = {
  play: async ({ canvas, emit, world }) => {
    const entry = { seq: 5, at: ago({}), kind: "text", text: "The tests are slow, so I’ll wait for them." } as const;
    world.transcripts[idOf("live run")]?.push(entry);
    emit({ type: "heartbeat.run.output", payload: { runId: idOf("live run") } });
    expect(await canvas.findByText(entry.text)).toBeVisible();
  },
};

export const LiveRunNarrow: StoryObj = { parameters: { viewport: "phone" } };

export const Done: StoryObj = { parameters: { address: "/ACME/issues/ACME-4" } };

export const SubtasksAndFiles: StoryObj = {
  parameters: { address: "/ACME/issues/ACME-1", viewport: { width: 1280, height: 1200 } },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: /^Plan/ }));
    expect(await canvas.findByText("Announce it")).toBeVisible();
  },
};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Empty: StoryObj = {
  parameters: {
    address: RECEIPTS,
    world: withReceipts({ description: null, assigneeAgentId: null, status: "backlog" }),
  },
};

export const Failed: StoryObj = { parameters: { api: failing } };

export const NotFound: StoryObj = { parameters: { address: "/ACME/issues/ACME-404" } };

export const Crowded: StoryObj = {
  parameters: { address: "/ACME/issues/ACME-1", world: crowded, viewport: { width: 1280, height: 3600 } },
};

export const CrowdedNarrow: StoryObj = {
  parameters: { address: "/ACME/issues/ACME-1", world: crowded, viewport: { width: 375, height: 4800 } },
};

export const RightToLeft: StoryObj<{ title: string; message: string }> = {
  args: { title: TEXT.arabic, message: "تم الانتهاء من المراجعة!\n\n1. الخطة الأولى: `starter`\n2. الخطة الثانية" },
  parameters: {
    address: RECEIPTS,
    world: ({ title, message }) =>
      withReceipts(
        { title, description: `${TEXT.arabic}.\n\nThe same, in English.` },
        { comments: [comment({ issueId: RECEIPTS_ID, authorAgentId: staff.ada.id, body: message })] },
      ),
  },
};

const HOSTILE = [
  "<script>document.title = 'taken'</script> <img src=x onerror=alert(1)> <b>not bold</b>",
  "[A link that runs a script](javascript:alert(1)) and ![a tracking pixel](https://example.com/pixel.png)",
  "# A second page heading",
  "> > > > A quotation, four deep",
].join("\n\n");

export const HostileMarkdown: StoryObj<{ description: string }> = {
  args: { description: HOSTILE },
  parameters: { address: RECEIPTS, world: ({ description }) => withReceipts({ description }) },
  play: ({ canvas, canvasElement }) => {
    expect(canvasElement.querySelector("script, img, b, a[href^=javascript]")).toBeNull();
    expect(canvas.getAllByRole("heading", { level: 1 })).toHaveLength(1);
  },
};

export const Decisions: StoryObj = {
  parameters: {
    address: RECEIPTS,
    world: withReceipts(
      { createdByAgentId: staff.grace.id },
      {
        approvals: [
          approval({ issueId: RECEIPTS_ID, payload: { name: "Noor" }, status: "approved" }),
          approval({ issueId: RECEIPTS_ID, payload: { name: "Omar" }, status: "rejected", decisionNote: TEXT.long }),
        ],
        comments: [comment({ issueId: RECEIPTS_ID, authorType: "system", body: "You stopped Ada." })],
      },
    ),
  },
};

export const MentionSuggestions: StoryObj = {
  parameters: { address: RECEIPTS, world: withReceipts({}) },
  play: async ({ canvas, userEvent }) => {
    await userEvent.type(canvas.getByRole("textbox", { name: "Comment" }), "Ask @a{ArrowDown}");
    expect(await canvas.findByRole("option", { selected: true })).toHaveTextContent("Grace");
  },
};

export const CommentRefused: StoryObj = {
  parameters: { api: { "POST /api/issues/{id}/comments": refusal(500, "The disk is full, so nothing was saved.") } },
  play: async ({ canvas, userEvent }) => {
    const field = canvas.getByRole("textbox", { name: "Comment" });
    await userEvent.type(field, "Looks good");
    await userEvent.click(canvas.getByRole("button", { name: "Send" }));
    expect(await canvas.findByRole("alert")).toHaveTextContent("The disk is full");
    expect(field).toHaveValue("Looks good");
  },
};

export const ChangePriority: StoryObj = {
  parameters: { address: RECEIPTS, world: withReceipts({}), api: taskChanges },
  play: async ({ canvas, userEvent }) => {
    await userEvent.keyboard("p");
    await userEvent.type(await canvas.findByPlaceholderText(/Change priority/), "crit{Enter}");
    await waitFor(() => expect(canvas.getByRole("button", { name: /^Priority:/ })).toHaveTextContent("Critical"));
  },
};

export const EditTitle: StoryObj = {
  parameters: { address: RECEIPTS, world: withReceipts({}) },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Edit the title" }));
    expect(await canvas.findByRole("textbox", { name: "Title" })).toHaveFocus();
  },
};

export const DeleteFile: StoryObj = {
  parameters: { address: "/ACME/issues/ACME-1", world: crowded, viewport: "phone" },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(canvas.getByLabelText(`Delete ${TEXT.unbroken}.pdf`));
    expect(await screen.findByRole("dialog", { name: "Delete this file?" })).toHaveTextContent(TEXT.unbroken);
  },
};
