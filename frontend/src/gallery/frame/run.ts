import { entries, modules } from "virtual:stories";
import { configure, waitFor, within } from "@testing-library/dom";
import userEvent from "@testing-library/user-event";
import { createRoot } from "react-dom/client";
import { setClock } from "@/ui/clock";
import { parseArgs } from "../args";
import { sizeOf } from "../catalog";
import type { Meta, StoryObj } from "../csf";
import { NOW } from "../fixtures/fixed";
import { reads } from "../fixtures/reads";
import { serve } from "../fixtures/server";
import { typical } from "../fixtures/typical";
import type { LoggedRequest } from "../report";
import { compose, controlsOf, type Story } from "./compose";
import { live, routeFetch } from "./isolation";
import { settle } from "./settle";
import { stage } from "./stage";
import { fail, publish, report } from "./status";
import { recorded, step } from "./steps";

setClock(() => NOW);
configure({
  asyncUtilTimeout: 10_000,
  // The usual message goes on to list every role and element on the page.
  getElementError: (message) => new Error(message?.split("\n\n")[0]),
});

async function load(id: string): Promise<Story> {
  const entry = Object.hasOwn(entries, id) ? entries[id] : undefined;
  const file = entry && (await modules[entry.importPath]?.());
  if (!entry || !file) throw new Error(`No story has the id “${id}”.`);
  document.title = `${entry.title} · ${entry.name}`;
  const story = compose(file.default as Meta, file[entry.exportName] as StoryObj);
  const { width, height } = sizeOf(story.parameters.viewport);
  if (width !== entry.viewport.width || height !== entry.viewport.height) {
    throw new Error("The build could not read this story’s viewport. Write it out in the story’s own parameters.");
  }
  return story;
}

function onRequest(request: LoggedRequest): void {
  if (!report.requests.includes(request)) report.requests.push(request);
  publish();
}

/** Renders a story with the args from its address, and plays it. */
export async function runStory(id: string, givenArgs: string): Promise<void> {
  const story = await load(id);
  const { parameters, play } = story;
  report.controls = controlsOf(story);
  publish();
  const args = { ...story.args, ...parseArgs(givenArgs, report.controls) };
  const { world = typical } = parameters;
  const backstage = { ...live, world: structuredClone(typeof world === "function" ? world(args) : world) };
  routeFetch(serve({ ...reads, ...parameters.api }, backstage, { onRequest, onFailure: fail }));

  const context = { ...backstage, id, args, parameters };
  for (const prepare of story.preparations) await prepare?.(context);
  const canvasElement = document.getElementById("root") as HTMLElement;
  createRoot(canvasElement, { onCaughtError: fail, onUncaughtError: fail }).render(stage(story, context));
  // The router draws nothing until it has matched the address.
  await waitFor(() => {
    if (report.state === "playing" && !canvasElement.hasChildNodes()) throw new Error("The story rendered nothing.");
  });
  if (!play) return;

  await settle();
  if (report.state === "failed") return;
  await play({
    ...context,
    canvasElement,
    canvas: within(canvasElement),
    screen: within(document.body),
    userEvent: recorded(userEvent.setup()),
    step,
    requests: report.requests,
  });
}
