import { useQuery } from "@tanstack/react-query";
import { providersQuery } from "@/api/queries";
import { providerName } from "@/features/accounts/providers";

/** Returns a function that names any provider, even one that has since gone. */
export function useProviderNames(): (id: string) => string {
  const providers = useQuery(providersQuery).data;
  return (id) => providers?.find((provider) => provider.id === id)?.name ?? providerName(id);
}
