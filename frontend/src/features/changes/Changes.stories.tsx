import { expect, type Fixtures, type Meta, pending, refusal, type StoryObj, TEXT } from "@/gallery";
import { Changes } from "./Changes";
import type { ChangedFile, Patch, TaskChanges } from "./diff";

const READ = "GET /api/issues/{id}/changes";

function file(path: string, given: Partial<ChangedFile> = {}): ChangedFile {
  const blobs = { oldBlob: `old ${path}`, newBlob: `new ${path}` };
  return { path, status: "modified", kind: "text", bytes: 900, additions: 0, deletions: 0, ...blobs, ...given };
}

const patch: Patch = {
  truncated: false,
  hunks: [
    {
      heading: "export function total(cart: Cart) {",
      lines: [
        { old: 11, new: 11, text: "  const net = sum(cart.items);" },
        { old: 12, text: "  return net * 1.2;" },
        { new: 12, text: "  const rate = taxRate(cart.country);" },
        { new: 13, text: "  return round(net * (1 + rate));" },
        { old: 13, new: 14, text: "}" },
      ],
    },
  ],
};

function replies(given: Partial<TaskChanges> = {}): Fixtures {
  const files = given.files ?? [
    file("src/checkout/total.ts", { additions: 2, deletions: 1 }),
    file("public/receipt.png", { status: "added", kind: "binary", bytes: 48_200 }),
    file("docs/taxes.md", { status: "renamed", oldPath: "docs/vat.md", oldBlob: "same", newBlob: "same" }),
  ];
  return {
    "GET /api/issues/{id}/changes/patch": patch,
    [READ]: {
      branch: "paperclip/acme-12-charge-tax-by-country",
      targetBranch: "main",
      folder: "/home/you/.local/share/paperclip-desktop/worktrees/acme-12",
      folderGone: false,
      revision: "reviewed",
      files,
      fileCount: files.length,
      additions: files.reduce((sum, { additions }) => sum + additions, 0),
      deletions: files.reduce((sum, { deletions }) => sum + deletions, 0),
      obstacle: null,
      ...given,
    },
  };
}

export default {
  title: "Projects/Changes",
  parameters: { viewport: { width: 760, height: 720 } },
  render: () => <Changes taskId="ACME-12" />,
} satisfies Meta;

export const Commenting: StoryObj = {
  parameters: { api: replies() },
  play: async ({ screen, userEvent }) => {
    await userEvent.click(await screen.findByRole("button", { name: "Comment on line 12" }));
    await userEvent.keyboard("{Escape}{ArrowDown}{Enter}Round each item instead.");
    expect(screen.getByRole("textbox", { name: "Your comment on line 13" })).toHaveValue("Round each item instead.");
  },
};

export const Conflict: StoryObj = {
  parameters: {
    api: replies({
      obstacle: {
        code: "merge_conflict",
        message: "The branch main has changed since the task began, in the same places as the task.",
        files: ["src/checkout/total.ts"],
      },
    }),
  },
};

export const Empty: StoryObj = {
  parameters: { api: replies({ files: [], obstacle: { code: "run_live", message: "", files: [] } }) },
};

export const Loading: StoryObj = { parameters: { api: { [READ]: pending } } };

export const Failed: StoryObj = { parameters: { api: { [READ]: refusal(500, "The database could not be read.") } } };

export const CrowdedNarrow: StoryObj = {
  parameters: {
    viewport: "phone",
    api: replies({
      targetBranch: TEXT.unbroken,
      folderGone: true,
      files: [
        file(`${TEXT.unbroken}/${TEXT.japanese}.md`, { additions: 2, deletions: 1 }),
        file("line\nbreak.csv", { status: "added", kind: "huge", bytes: 91_000_000 }),
        file(`${TEXT.arabic}.txt`, { status: "deleted", deletions: 120 }),
        file("bin/run", { executable: true, oldBlob: "same", newBlob: "same" }),
      ],
    }),
  },
};
