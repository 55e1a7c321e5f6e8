import { useQuery } from "@tanstack/react-query";
import { modelsQuery } from "@/api/queries";
import { isolated } from "@/ui/format";
import { namesOf } from "./naming";

/** A model setting in words, such as "Acme Large (Acme AI)". */
export function ModelName({ setting }: { setting: string }) {
  const models = useQuery(modelsQuery()).data ?? [];
  const qualified = setting.includes("/");
  const { name, provider } = namesOf({ models, qualified }, setting);
  return qualified && provider ? `${isolated(name)} (${isolated(provider)})` : isolated(name);
}
