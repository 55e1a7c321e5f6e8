import { useState } from "react";
import type { Kind } from "@/features/agents/programs";
import {
  empty,
  endpoint,
  expect,
  failing,
  loading,
  type Meta,
  managedProvider,
  model,
  organisation,
  type PlayContext,
  type StoryObj,
  TEXT,
  typical,
  type World,
} from "@/gallery";
import { ModelPicker } from "./ModelPicker";

function Example({ kind = "opencodeNative", start = "" }: { kind?: Kind; start?: string }) {
  const [value, setValue] = useState(start);
  return <ModelPicker kind={kind} value={value} onChange={setValue} className="max-w-lg" />;
}

const gateway = managedProvider();
const member: World = { ...typical, organisation: organisation(), providers: [gateway, endpoint()] };
const lantern = { provider: gateway.id, providerName: gateway.name };
const crowded: World = {
  ...member,
  models: [
    ...[TEXT.unbroken, TEXT.arabic, TEXT.japanese].map((name, place) =>
      model({ ...lantern, providerName: TEXT.unbroken, id: `${TEXT.unbroken}-${place}`, name, free: true }),
    ),
    ...Array.from({ length: 2000 }, (_, place) =>
      model({ provider: "openrouter", id: `maker/model-${place}`, name: `Model ${place}`, free: place % 3 === 0 }),
    ),
  ],
};

const open = ({ canvas, userEvent }: Pick<PlayContext, "canvas" | "userEvent">) =>
  userEvent.click(canvas.getByRole("combobox"));

export default {
  title: "Agents/Model picker",
  render: () => <Example />,
  parameters: { world: member, viewport: { width: 640, height: 480 } },
} satisfies Meta;

export const Typical: StoryObj = { render: () => <Example start={`${gateway.id}/lantern-small`} />, play: open };

export const WithADefault: StoryObj = { name: "With a default", render: () => <Example kind="claude" />, play: open };

export const Loading: StoryObj = { parameters: { api: loading }, play: open };

export const Empty: StoryObj = { parameters: { world: { ...empty, models: [] } }, play: open };

export const Failed: StoryObj = { parameters: { api: failing }, play: open };

export const Crowded: StoryObj = { parameters: { world: crowded, viewport: "phone" }, play: open };

export const Unselectable: StoryObj = {
  parameters: {
    world: {
      ...member,
      models: [
        model({ ...lantern, id: "lantern-large", name: "Lantern Large" }),
        model({ ...lantern, id: "lantern-sketch", name: "Lantern Sketch", reason: "It cannot call tools." }),
        ...["gpt-5.5", "gpt-5-codex"].map((id) =>
          model({ provider: "openai", id, reason: "Connect an OpenAI account first." }),
        ),
      ],
    },
  },
  play: open,
};

export const NoLongerOffered: StoryObj = {
  render: () => <Example start="lpr_withdrawn/lantern-huge" />,
  play: async ({ canvas }) => {
    expect(await canvas.findByText(/not among those on offer/)).toBeVisible();
  },
};
