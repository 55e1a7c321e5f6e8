import type { Model } from "@/api/types";
import { findModel, isManaged, type Shelf, settingOf } from "./naming";

/** How many of a provider's models are drawn at first, and how many more each time the user asks. */
export const PAGE = 50;

export type Choice = { key: string } & (
  | { type: "default"; setting: "" }
  | { type: "model"; setting: string; model: Model; reason?: string }
  | { type: "typed"; setting: string; id: string; providerName?: string }
  | { type: "more"; provider: string; hidden: number }
);

export interface Group {
  key: string;
  title?: string;
  /** Why none of its models can be chosen, if that is the same for all. */
  reason?: string;
  choices: Choice[];
}

export interface Search {
  text: string;
  /** The current setting, which is drawn however far down its provider's list it is. */
  value: string;
  /** How many more pages the user asked for, by provider. */
  pages?: ReadonlyMap<string, number>;
}

export function canChoose(choice: Choice): boolean {
  return choice.type !== "model" || choice.model.selectable;
}

function byProvider(models: Model[]): [Model, ...Model[]][] {
  const lists = new Map<string, [Model, ...Model[]]>();
  for (const model of models) {
    const list = lists.get(model.provider);
    if (list) list.push(model);
    else lists.set(model.provider, [model]);
  }
  return [...lists.values()];
}

function isCalled(model: Model, text: string, qualified: boolean): boolean {
  return model.id === text || settingOf(model, qualified) === text || model.name.toLowerCase() === text.toLowerCase();
}

/** Every word has to be somewhere in the names or the id. A model called just that comes first. */
function matching({ models, qualified }: Shelf, text: string): Model[] {
  if (!text) return models;
  const words = text.toLowerCase().split(/\s+/);
  const [exact, others]: [Model[], Model[]] = [[], []];
  for (const model of models) {
    const id = isManaged(model.provider) ? model.id : settingOf(model, qualified);
    const about = `${model.name} ${id} ${model.providerName} ${model.free ? "free" : ""}`.toLowerCase();
    if (isCalled(model, text, qualified)) exact.push(model);
    else if (words.every((word) => about.includes(word))) others.push(model);
  }
  return [...exact, ...others];
}

function groupOf(models: [Model, ...Model[]], qualified: boolean, { value, pages }: Search): Group {
  const [{ provider, providerName, reason }] = models;
  const shared = reason && models.every((model) => model.reason === reason) ? reason : undefined;
  const limit = PAGE * (1 + (pages?.get(provider) ?? 0));
  const choices = [...models.filter((model) => model.selectable), ...models.filter((model) => !model.selectable)]
    .filter((model, place) => place < limit || settingOf(model, qualified) === value)
    .map((model): Choice => {
      const own = shared ? undefined : (model.reason ?? undefined);
      return {
        type: "model",
        key: `${provider}/${model.id}`,
        setting: settingOf(model, qualified),
        model,
        reason: own,
      };
    });
  const hidden = models.length - choices.length;
  if (hidden > 0) choices.push({ type: "more", key: `${provider} more`, provider, hidden });
  return { key: provider, title: providerName, reason: shared, choices };
}

/** The ways to take the text as the id of a model that is not listed. */
function typedChoices(shelf: Shelf, text: string, found: Model[]): Choice[] {
  if (!/^\S+$/.test(text) || findModel(shelf, text)) return [];
  const asTyped: Choice = { type: "typed", key: "typed", setting: text, id: text };
  if (!shelf.qualified) return [asTyped];
  const [, prefix, rest] = /^([^/]+)\/(.+)$/.exec(text) ?? [];
  const named = shelf.models.find(({ provider }) => provider === prefix);
  if (named && rest) return [{ ...asTyped, id: rest, providerName: named.providerName }];
  if (found.length > 0) return [];
  // Nobody knows a managed provider's id, so the provider is chosen and not typed.
  const onEach = byProvider(shelf.models.filter((model) => model.selectable)).map(
    ([{ provider, providerName }]): Choice => ({
      type: "typed",
      key: `${provider} typed`,
      setting: `${provider}/${text}`,
      id: text,
      providerName,
    }),
  );
  return rest ? [...onEach, asTyped] : onEach;
}

/** What the list shows. Providers that can be used come before those that cannot. */
export function groupsOf(shelf: Shelf, search: Search): Group[] {
  const text = search.text.trim();
  const found = matching(shelf, text);
  const listed = byProvider(found).map((models) => groupOf(models, shelf.qualified, search));
  const usable = ({ choices: [first] }: Group) => !!first && canChoose(first);
  const offersDefault = !shelf.qualified && (text === "" || "default".startsWith(text.toLowerCase()));
  const groups: Group[] = [
    { key: " default", choices: offersDefault ? [{ type: "default", key: "default", setting: "" }] : [] },
    ...listed.filter(usable),
    ...listed.filter((group) => !usable(group)),
    { key: " typed", title: "Not listed", choices: typedChoices(shelf, text, found) },
  ];
  return groups.filter(({ choices }) => choices.length > 0);
}

/** The setting that text left in the field stands for, if there is no doubt. Half a name stands for nothing. */
export function settingLeft(shelf: Shelf, typed: string): string | undefined {
  const text = typed.trim();
  if (!text) return shelf.qualified ? undefined : "";
  const found = matching(shelf, text);
  const [called, another] = found.filter((model) => model.selectable && isCalled(model, text, shelf.qualified));
  if (called) return another ? undefined : settingOf(called, shelf.qualified);
  const asTyped = typedChoices(shelf, text, found).some((choice) => "setting" in choice && choice.setting === text);
  return asTyped && found.length === 0 ? text : undefined;
}
