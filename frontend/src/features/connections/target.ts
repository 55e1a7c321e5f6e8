import type { Account } from "@/api/types";
import type { Provider } from "@/features/accounts/providers";

/** What a key or a sign-in is for. */
export interface Target<P extends Provider = Provider> {
  provider: P;
  /** The account to renew, instead of making a new one. */
  replacing?: Account;
  /** The card that connecting settles. */
  cardId?: string;
  onConnected?: () => void;
}
