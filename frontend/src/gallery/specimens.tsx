import { useQuery } from "@tanstack/react-query";
import { api, reply } from "@/api/client";
import { instanceQuery } from "@/api/queries";
import { Button } from "@/ui/Button";
import { now } from "@/ui/clock";
import { dayName, fullTime } from "@/ui/format";
import { ago, expect, type Meta, type StoryObj } from ".";

/** Stories that the gallery's own tests build, most of them faulty. The file's name keeps them out of the real one. */
export default { title: "Specimens", render: () => <p>Nothing is wrong here.</p> } satisfies Meta;

function Instance() {
  const { data, refetch } = useQuery(instanceQuery);
  const pause = () => reply(api.PATCH("/api/instance", { body: { paused: true } })).then(() => refetch());
  return <Button onClick={pause}>{data?.paused ? "Paused" : "Pause"}</Button>;
}

const pause: StoryObj["play"] = async ({ canvas, userEvent }) => {
  await userEvent.click(canvas.getByRole("button", { name: "Pause" }));
  expect(await canvas.findByRole("button", { name: "Paused" })).toBeVisible();
};

export const Sound: StoryObj = {
  render: () => <Instance />,
  parameters: { api: { "PATCH /api/instance": ({ world, body }) => Object.assign(world.instance, body) } },
  play: pause,
};

export const Surroundings: StoryObj<{ name: string; count: number; loud: boolean }> = {
  args: { name: "Ada", count: 1, loud: false },
  decorators: [
    (Story) => (
      <article>
        <Story />
      </article>
    ),
  ],
  beforeEach: () => localStorage.setItem("written-by", "a story"),
  render: (args) => (
    <>
      <h1>{JSON.stringify(args)}</h1>
      <p>{`${dayName(ago({ hours: 15 }), now())}, ${fullTime(ago({ hours: 15 }))}`}</p>
      <p>{`Stored: ${localStorage.getItem("secret")}`}</p>
      <p>{`${Math.random()} ${crypto.randomUUID()}`}</p>
      <Button busy>Spinning</Button>
    </>
  ),
};

export const PlayError: StoryObj = {
  play: ({ step }) => step("Count to three", () => expect(1 + 1).toBe(3)),
};

export const RenderError: StoryObj = {
  render: () => {
    throw new Error("This cannot be drawn.");
  },
};

export const NoFixture: StoryObj = { render: () => <Instance />, play: pause };

export const RawRequest: StoryObj = {
  play: () => new XMLHttpRequest().open("GET", "/api/health"),
};

export const OtherSocket: StoryObj = {
  play: () => new WebSocket(`ws://${location.host}/elsewhere`),
};

export const ConsoleError: StoryObj = { play: () => console.error("Something is amiss.") };

export const Sideways: StoryObj = {
  parameters: { viewport: "phone" },
  render: () => <p style={{ width: 500 }}>Wider than a phone.</p>,
};

export const Nameless: StoryObj = { render: () => <Button /> };

export const DimInTheDark: StoryObj = { render: () => <p style={{ color: "#333" }}>Legible only by day.</p> };
