import type { Account } from "@/api/types";
import { asVendor } from "@/features/accounts/providers";
import { KeyForm } from "./KeyForm";
import { SignInSteps } from "./SignInSteps";
import { SubscriptionOffer } from "./SubscriptionOffer";
import { useSignIn } from "./useSignIn";

/** Gives an account a new key or a new sign-in. */
export function RenewAccount({ account, onClose }: { account: Account; onClose: () => void }) {
  const target = { provider: account.provider, replacing: account, onConnected: onClose };
  const signIn = useSignIn(target);
  const vendor = asVendor(account.provider);
  if (account.method === "api_key" || !vendor) return <KeyForm {...target} autoFocus onCancel={onClose} />;
  if (signIn.attempt) return <SignInSteps provider={vendor} signIn={signIn} attempt={signIn.attempt} />;
  return <SubscriptionOffer target={{ ...target, provider: vendor }} signIn={signIn} />;
}
