import { useQuery } from "@tanstack/react-query";
import { instanceQuery } from "@/api/queries";
import type { Program } from "@/api/types";

export function useProgram(adapterType: string | undefined): Program | undefined {
  return useQuery(instanceQuery).data?.programs.find((program) => program.adapterType === adapterType);
}

/** Whether a missing program is on its way. */
export function isInstalling({ path, install }: Program): boolean {
  return !path && install.phase === "installing";
}
