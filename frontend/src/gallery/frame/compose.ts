import type { Args, Meta, StoryObj } from "../csf";
import type { Control } from "../report";

/** A story with what its file's default export adds to it. */
export function compose(meta: Meta, story: StoryObj) {
  const [shared, own] = [meta.parameters, story.parameters];
  return {
    component: meta.component,
    render: story.render ?? meta.render,
    play: story.play ?? meta.play,
    args: { ...meta.args, ...story.args } as Args,
    argTypes: { ...meta.argTypes, ...story.argTypes },
    parameters: { ...shared, ...own, api: { ...shared?.api, ...own?.api } },
    decorators: [...(story.decorators ?? []), ...(meta.decorators ?? [])],
    preparations: [meta.beforeEach, story.beforeEach],
  };
}

export type Story = ReturnType<typeof compose>;

/** A control for each arg that is text, a number or a flag. */
export function controlsOf({ args, argTypes }: Story): Control[] {
  return Object.keys({ ...args, ...argTypes }).flatMap((name) => {
    const { control, options, description } = argTypes[name] ?? {};
    const initial = args[name] ?? (control ? { text: "", select: "", number: 0, boolean: false }[control] : undefined);
    const simple = typeof initial === "string" || typeof initial === "number" || typeof initial === "boolean";
    return simple && control !== false ? [{ name, initial, options, description }] : [];
  });
}
