import { KeyRound } from "lucide-react";
import { useState } from "react";
import type { Account } from "@/api/types";
import { asVendor, PROVIDERS, VENDORS } from "@/features/accounts/providers";
import { useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Choices } from "@/ui/fields";
import { KeyForm } from "./KeyForm";
import { AilingKey, ExistingAccount, SampleKey } from "./offers";
import { SignInSteps } from "./SignInSteps";
import { SubscriptionOffer } from "./SubscriptionOffer";
import type { Target } from "./target";
import { useSignIn } from "./useSignIn";

interface Props extends Omit<Target, "replacing"> {
  /** Working accounts that need no key or sign-in, and what choosing one does. */
  existing: Account[];
  onChoose: (account: Account) => Promise<unknown>;
  /** The account that stopped working. */
  ailing?: Account;
  /** The key that a simulated company accepts. */
  sampleKey?: string | null;
  /** Whether to ask what a key's account is called. */
  named?: boolean;
  /** Set for an agent whose program cannot use a subscription. */
  keyOnly?: boolean;
  onCancel?: () => void;
}

/** Every way to give a company an account of one provider: an existing one, a subscription or an API key. */
export function ConnectFlow({ existing, onChoose, ailing, sampleKey, named, keyOnly, onCancel, ...target }: Props) {
  const { simulated } = useCompany();
  const [method, setMethod] = useState<Account["method"]>();
  const vendor = asVendor(target.provider);
  const signedOut = ailing?.method === "subscription" ? ailing : undefined;
  const subscription = { ...target, replacing: signedOut };
  const signIn = useSignIn(subscription);
  const ailingKey = ailing?.method === "api_key" ? ailing : undefined;
  // A key with an empty balance is still good, so another key becomes another account.
  const replacing = ailingKey?.problem === "no_credit" ? undefined : ailingKey;

  if (vendor && signIn.attempt) return <SignInSteps provider={vendor} signIn={signIn} attempt={signIn.attempt} />;

  const takesPlan = vendor && !simulated && !keyOnly;
  const { name, choice } = PROVIDERS[target.provider];
  const byKey = { value: "api_key" as const, label: `${choice} API`, detail: `${name} bills what is used` };
  const methods = takesPlan
    ? [
        {
          value: "subscription" as const,
          label: `${VENDORS[vendor].plan} subscription`,
          detail: "Uses your plan’s allowance",
        },
        byKey,
      ]
    : [byKey];
  const typing = method === "api_key" || (!takesPlan && !sampleKey);

  return (
    <div className="space-y-3">
      {!method && (
        <>
          {ailingKey && <AilingKey account={ailingKey} onReplace={replacing && (() => setMethod("api_key"))} />}
          {existing.map((account) => (
            <ExistingAccount key={account.id} account={account} onChoose={onChoose} onChosen={target.onConnected} />
          ))}
        </>
      )}
      {method && <Choices label="Pay with" sideBySide options={methods} value={method} onChange={setMethod} />}
      {sampleKey && <SampleKey sampleKey={sampleKey} target={{ ...target, replacing }} />}
      {typing ? (
        <KeyForm {...target} replacing={replacing} named={named} autoFocus onCancel={onCancel} />
      ) : (
        <>
          {takesPlan && (
            <SubscriptionOffer
              target={{ ...subscription, provider: vendor }}
              signIn={signIn}
              quiet={!method && (!!ailingKey || existing.length > 0)}
            />
          )}
          <div className="flex justify-end gap-2 pt-1 empty:hidden">
            {!method && (
              <Button icon={KeyRound} onClick={() => setMethod("api_key")} className="mr-auto">
                Use API key instead
              </Button>
            )}
            {onCancel && (
              <Button variant="ghost" onClick={onCancel}>
                Cancel
              </Button>
            )}
          </div>
        </>
      )}
    </div>
  );
}
