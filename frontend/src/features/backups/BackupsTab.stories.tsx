import { expect, type Meta, pending, refusal, type StoryObj, TEXT } from "@/gallery";
import type { Backup } from "./backups";

const LIST = "GET /api/instance/backups";
const folder = "/home/sam/.local/share/paperclip-desktop/backups";

function backup(day: number, kind: Backup["kind"], rest: Partial<Backup> = {}): Backup {
  const name = `paperclip-202601${day}-091500.000-${kind}.zip`;
  return {
    name,
    kind,
    path: `${folder}/${name}`,
    size: 410_000 * day,
    createdAt: `2026-01-${day}T09:15:00.000Z`,
    version: "1.0.0",
    format: 12,
    companies: ["Acme"],
    tasks: 9 * day,
    missingFiles: 0,
    ...rest,
  };
}

const backups = [backup(14, "manual"), backup(13, "daily"), backup(12, "before-upgrade"), backup(11, "daily")];
const listed = { folder, backups, problem: null };

export default {
  title: "Settings/Backups",
  parameters: { address: "/ACME/settings?tab=backups", api: { [LIST]: listed } },
} satisfies Meta;

export const Typical: StoryObj = {};

export const Empty: StoryObj = { parameters: { api: { [LIST]: { ...listed, backups: [] } } } };

export const Loading: StoryObj = { parameters: { api: { [LIST]: pending } } };

export const Failed: StoryObj = {
  parameters: { api: { [LIST]: refusal(500, "Something went wrong inside the app.") } },
};

export const Crowded: StoryObj = {
  parameters: {
    viewport: { width: 375, height: 1300 },
    api: {
      [LIST]: {
        folder: `/home/さくら/${TEXT.unbroken}/backups`,
        problem:
          "The disk that holds /home/さくら is full. Free some space and try again. Nothing that was saved is lost.",
        backups: [
          backup(15, "uploaded", { companies: [TEXT.arabic, TEXT.unbroken], size: 2_400_000_000 }),
          backup(14, "before-restore", { companies: ["A", "B", "C"], missingFiles: 2 }),
          backup(13, "daily", {
            problem: "This file is not a backup, or not all of one: it cannot be read as a zip archive.",
          }),
          backup(12, "manual", { companies: [], tasks: 0 }),
        ],
      },
    },
  },
};

export const RestoreRefused: StoryObj = {
  parameters: {
    api: {
      [LIST]: { ...listed, backups: backups.slice(0, 1) },
      "POST /api/instance/restore": refusal(
        422,
        "The backup is damaged: paperclip.db does not match its checksum. Nothing was changed.",
      ),
    },
  },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(await canvas.findByRole("button", { name: "Restore…" }));
    await userEvent.click(await screen.findByRole("button", { name: "Restore" }));
    expect(await screen.findByRole("alert")).toHaveTextContent("Nothing was changed");
  },
};
