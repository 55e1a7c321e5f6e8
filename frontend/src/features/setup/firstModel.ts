import { leaveDraft, useDraft } from "@/ui/drafts";

const nameOf = (companyId: string) => `first-model:${companyId}`;

/** The OpenCode model that set-up was given in place of an account, until the first agent has it. */
export function useFirstModel(companyId: string) {
  return useDraft(nameOf(companyId), { model: "" });
}

/** Hands a new company the model that was chosen before it existed. */
export function leaveFirstModel(companyId: string, model: string): void {
  leaveDraft(nameOf(companyId), { model });
}
