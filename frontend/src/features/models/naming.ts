import type { Model } from "@/api/types";
import { providerName } from "@/features/accounts/providers";

/** The models that one program can run, and how its setting names them. */
export interface Shelf {
  models: Model[];
  /** The setting is provider/id, as OpenCode's is, and not the id alone. */
  qualified: boolean;
}

export function settingOf({ provider, id }: Model, qualified: boolean): string {
  return qualified ? `${provider}/${id}` : id;
}

export function findModel({ models, qualified }: Shelf, setting: string): Model | undefined {
  return models.find((model) => settingOf(model, qualified) === setting);
}

/** Whether a setting names one of an organisation's providers, whose ids mean nothing to people. */
export function isManaged(setting: string): boolean {
  return setting.startsWith("lpr_");
}

/** What to call a setting's model and provider, whether or not the catalogue has them. */
export function namesOf(shelf: Shelf, setting: string): { name: string; provider?: string } {
  const listed = findModel(shelf, setting);
  if (listed) return { name: listed.name, provider: listed.providerName };
  const slash = shelf.qualified ? setting.indexOf("/") : -1;
  if (slash < 1) return { name: setting };
  const id = setting.slice(0, slash);
  const known = shelf.models.find(({ provider }) => provider === id)?.providerName;
  return {
    name: setting.slice(slash + 1),
    provider: known ?? (isManaged(id) ? "Your organisation" : providerName(id)),
  };
}
