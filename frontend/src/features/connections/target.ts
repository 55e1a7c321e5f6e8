import type { Account } from "@/api/types";
import type { Provider } from "@/features/accounts/providers";

/** What a key or a sign-in is for. */
export interface Target {
  provider: Provider;
  /** The account to renew, instead of making a new one. */
  replacing?: Account;
  /** The card that connecting settles. */
  cardId?: string;
  onConnected?: () => void;
}
