import { ago, expect, type Meta, pending, refusal, type StoryObj, TEXT, unreachable } from "@/gallery";
import type { Check, Report, Usage } from "./queries";

const FOLDER = "/home/ada/.local/share/paperclip-desktop";

const passed = (id: string, title: string, detail: string): Check => ({ id, title, detail, status: "ok" });

const SOUND: Check[] = [
  passed("data_folder", "Data folder", `${FOLDER} is private and can be written to.`),
  passed("database", "Database", "It is whole and up to date (format 12)."),
  passed("disk", "Free disk", "182.4 GB is free."),
  passed("keychain", "Keychain", "Keys are kept in this computer's keychain."),
  passed("port", "Port", "The app is at http://127.0.0.1:3100."),
  passed("supervisor", "Supervisor", "/usr/lib/paperclip-desktop/paperclip-runnerd runs."),
  passed("program:claude_local", "Claude Code", "Version 2.1.358 at /home/ada/.local/bin/claude."),
  { id: "program:codex_local", title: "Codex", status: "skipped", detail: "Not installed, and no agent needs it." },
  passed("account:1", "Anthropic account “Studio”", "Anthropic accepts its key."),
  passed("shell_profile", "Shell profile", "It sets no provider’s key."),
];

const refused = (name: string): Check => ({
  id: `account:${name}`,
  title: `OpenAI account “${name}”`,
  status: "failed",
  detail: "OpenAI refuses its key.",
  fix: "Make a new key with OpenAI. Then open Accounts in the app, and paste it.",
});

const TROUBLED: Check[] = [
  ...SOUND.slice(0, 7),
  {
    id: "program:codex_local",
    title: "Codex",
    status: "failed",
    detail: "Not installed, so 2 agents cannot run.",
    fix: "Install it from the App tab of Settings, or run:",
    command: "npm install -g @openai/codex",
  },
  refused("Research"),
  {
    id: "shell_profile",
    title: "Shell profile",
    status: "warning",
    detail:
      "It sets OPENAI_API_KEY (/home/ada/.zshrc, line 12). An agent’s shell reads the profile, and so can get the key.",
    fix: "Remove the key from the profile, and connect it as an account in the app.",
  },
];

const report = (checks: Check[]): Report => ({
  version: "1.0.0",
  checkedAt: ago({ minutes: 0 }),
  healthy: checks.every(({ status }) => status !== "failed"),
  checks,
});

function usage(shares: Usage["shares"], runLogDays = 90): Usage {
  return { shares, runLogDays, totalBytes: shares.reduce((sum, { bytes }) => sum + bytes, 0), freeBytes: 182.4e9 };
}

const SHARES: Usage["shares"] = [
  { kind: "run_logs", bytes: 1.34e9 },
  { kind: "programs", bytes: 495e6 },
  { kind: "worktrees", bytes: 310e6 },
  { kind: "backups", bytes: 122e6 },
  { kind: "database", bytes: 41e6 },
  { kind: "agents", bytes: 12e6 },
  { kind: "app_log", bytes: 84e3 },
];

const replies = (checks: Check[], space = usage(SHARES)) => ({
  "GET /api/instance/doctor": report(checks),
  "GET /api/instance/storage": space,
});

export default {
  title: "Settings/Health",
  parameters: { address: "/ACME/settings?tab=health", viewport: { width: 1200, height: 1400 } },
} satisfies Meta;

export const Healthy: StoryObj = { parameters: { api: replies(SOUND) } };

export const Problems: StoryObj = {
  parameters: { api: replies(TROUBLED), viewport: { width: 1200, height: 900 } },
  play: async ({ canvas }) => expect(await canvas.findByText("2 problems and 1 warning")).toBeVisible(),
};

export const Empty: StoryObj = {
  parameters: {
    api: replies(
      [
        ...SOUND.slice(0, 8),
        { id: "accounts", title: "Accounts", status: "skipped", detail: "None is connected yet." },
      ],
      usage([{ kind: "database", bytes: 610e3 }]),
    ),
  },
};

export const Loading: StoryObj = {
  parameters: { api: { "GET /api/instance/doctor": pending, "GET /api/instance/storage": pending } },
};

export const Failed: StoryObj = {
  parameters: { api: { "GET /api/instance/doctor": unreachable, "GET /api/instance/storage": unreachable } },
};

export const Crowded: StoryObj = {
  parameters: {
    api: replies(
      [...TROUBLED, refused(TEXT.arabic), refused(TEXT.unbroken)],
      usage([{ kind: "workspaces", bytes: 912.3e9 }, ...SHARES], 14),
    ),
    viewport: { width: 375, height: 2600 },
  },
};

export const ShorterRetention: StoryObj = {
  parameters: { api: { ...replies(SOUND), "PATCH /api/instance/storage": usage(SHARES.slice(1), 7) } },
  play: async ({ canvas, userEvent }) => {
    await userEvent.selectOptions(await canvas.findByLabelText("Keep run logs"), "For 7 days");
    expect(canvas.getByText(/over 7 days ago/)).toBeVisible();
    await userEvent.click(canvas.getByRole("button", { name: "Save" }));
    expect(await canvas.findByText(/^980.1 MB in the data folder/)).toBeVisible();
  },
};

export const SaveRefused: StoryObj = {
  parameters: { api: { ...replies(SOUND), "PATCH /api/instance/storage": refusal(503, "The disk is full.") } },
  play: async ({ canvas, userEvent }) => {
    await userEvent.selectOptions(await canvas.findByLabelText("Keep run logs"), "For 30 days");
    await userEvent.click(canvas.getByRole("button", { name: "Save" }));
    expect(await canvas.findByRole("alert")).toHaveTextContent("The disk is full.");
  },
};
