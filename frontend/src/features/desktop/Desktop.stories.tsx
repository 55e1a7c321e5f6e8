import { useState } from "react";
import { expect, failing, loading, type Meta, refusal, type StoryObj, TEXT, typical } from "@/gallery";
import { DesktopSettings } from "./DesktopSettings";
import { FolderField } from "./FolderField";

export default {
  title: "Settings/Desktop",
  component: DesktopSettings,
  parameters: { world: typical, viewport: { width: 720, height: 320 } },
} satisfies Meta;

export const Typical: StoryObj = {};

export const StartsAtLogin: StoryObj = {
  parameters: { api: { "GET /api/desktop": { window: true, startsAtLogin: true } } },
};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const LoginRefused: StoryObj = {
  parameters: {
    viewport: { width: 375, height: 440 },
    api: {
      "PATCH /api/desktop": refusal(
        422,
        "/home/さくら/.config/autostart/paperclip-desktop.desktop could not be changed: the disk is full.",
      ),
    },
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("switch", { name: "Start at login" }));
    expect(await canvas.findByRole("alert")).toHaveTextContent("the disk is full");
    expect(canvas.getByRole("switch")).not.toBeChecked();
  },
};

function Folder() {
  const [folder, setFolder] = useState("");
  return <FolderField label="Folder" placeholder="A folder of its own" value={folder} onChange={setFolder} />;
}

const chosen = `/home/さくら/${TEXT.unbroken}`;

export const FolderChosen: StoryObj = {
  render: () => <Folder />,
  beforeEach: () => sessionStorage.setItem("shell", "window"),
  parameters: { viewport: { width: 375, height: 160 }, api: { "POST /api/desktop/folder": { path: chosen } } },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("button", { name: "Choose…" }));
    expect(await canvas.findByDisplayValue(chosen)).toBeVisible();
  },
};
