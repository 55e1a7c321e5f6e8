import type { BoundFunctions, queries } from "@testing-library/dom";
import type { UserEvent } from "@testing-library/user-event";
import type { ComponentType, ReactNode } from "react";
import type { Viewport } from "./catalog";
import type { Backstage, Fixtures } from "./fixtures/replies";
import type { World } from "./fixtures/world";
import type { ArgType, LoggedRequest } from "./report";

export type Args = Record<string, unknown>;

export interface Parameters<A> {
  /** Shows the whole app at this address, in place of a component. */
  address?: string;
  /** The records that answer every read. The typical company, unless given. */
  world?: World | ((args: A) => World);
  /** Replies by method and path. They come before the world's, and a story's before its file's. */
  api?: Fixtures;
  /** The build reads this from the source, so it must be written out in the story's file. */
  viewport?: Viewport;
  /** A component sits in a reading column, unless it is given the whole frame. */
  layout?: "padded" | "fullscreen";
}

export interface StoryContext<A> extends Backstage {
  id: string;
  args: A;
  parameters: Parameters<A>;
}

type Queries = BoundFunctions<typeof queries>;

export interface PlayContext<A = Args> extends StoryContext<A> {
  canvasElement: HTMLElement;
  canvas: Queries;
  /** Queries of the whole page, which is where dialogs, menus and pickers open. */
  screen: Queries;
  userEvent: UserEvent;
  step: (name: string, run: () => unknown) => Promise<void>;
  /** The requests made so far. */
  requests: readonly LoggedRequest[];
}

export type Decorator<A = Args> = (Story: ComponentType, context: StoryContext<A>) => ReactNode;

/** What a story and its file's default export can both say. */
export interface Annotations<A> {
  args?: Partial<A>;
  argTypes?: { [Name in keyof A]?: ArgType };
  /** The first is innermost, and a story's are inside its file's. */
  decorators?: Decorator<A>[];
  parameters?: Parameters<A>;
  tags?: string[];
  /** Runs before the first render, for example to put a draft in storage. */
  beforeEach?: (context: StoryContext<A>) => unknown;
  render?: (args: A, context: StoryContext<A>) => ReactNode;
  play?: (context: PlayContext<A>) => unknown;
}

type ArgsOf<T> = T extends ComponentType<infer Props> ? Props : T;

/** A story file's default export. `T` is a component's type, or that of the args. */
export interface Meta<T = Args> extends Annotations<ArgsOf<T>> {
  /** The stories' place in the tree, such as "Tasks/Task list". */
  title: string;
  component?: ComponentType<ArgsOf<T>>;
}

/** One story. `T` is what the file's Meta was given. */
export interface StoryObj<T = Args> extends Annotations<ArgsOf<T>> {
  name?: string;
}
