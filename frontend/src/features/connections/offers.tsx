import { FlaskConical, KeyRound, UserRoundCheck, Wallet } from "lucide-react";
import type { Account } from "@/api/types";
import { useAction } from "@/api/useAction";
import { describeAccount, PROVIDERS } from "@/features/accounts/providers";
import { useKeyCheck } from "@/features/accounts/useKeyCheck";
import { useCompany } from "@/features/company/context";
import { Button, buttonLook } from "@/ui/Button";
import { Offer } from "@/ui/Offer";
import { sendKey } from "./KeyForm";
import type { Target } from "./target";

interface ExistingProps {
  account: Account;
  onChoose: (account: Account) => Promise<unknown>;
  onChosen?: () => void;
}

export function ExistingAccount({ account, onChoose, onChosen }: ExistingProps) {
  const elsewhere = account.companyId !== useCompany().id;
  const choose = useAction(() => onChoose(account), { inline: true, onDone: onChosen });
  return (
    <Offer
      icon={account.method === "api_key" ? KeyRound : UserRoundCheck}
      title={account.name}
      detail={describeAccount(account) + (elsewhere ? ", from another of your companies" : "")}
      error={choose.error}
    >
      <Button busy={choose.busy} aria-label={`Use this account: ${account.name}`} onClick={() => choose.run()}>
        Use this account
      </Button>
    </Offer>
  );
}

/** A saved key that stopped working. An empty balance wants credit, where any other trouble wants a new key. */
export function AilingKey({ account, onReplace }: { account: Account; onReplace?: () => void }) {
  const check = useKeyCheck(account, { inline: true });
  if (onReplace) {
    return (
      <Offer icon={KeyRound} title={account.name} detail={describeAccount(account)} error={check.error}>
        <Button busy={check.busy} onClick={() => check.run()}>
          Check it again
        </Button>
        <Button variant="primary" data-lead onClick={onReplace}>
          Replace the key
        </Button>
      </Offer>
    );
  }
  return (
    <Offer icon={Wallet} title={account.name} detail="The key is fine. Add credit, then try again." error={check.error}>
      <a href={PROVIDERS[account.provider].billingPage} target="_blank" rel="noreferrer" className={buttonLook()}>
        Add credit
      </a>
      <Button variant="primary" data-lead busy={check.busy} onClick={() => check.run()}>
        Try again
      </Button>
    </Offer>
  );
}

export function SampleKey({ sampleKey, target }: { sampleKey: string; target: Target }) {
  const company = useCompany();
  const connect = useAction(() => sendKey(company.id, target, sampleKey), { inline: true, onDone: target.onConnected });
  return (
    <Offer
      icon={FlaskConical}
      title="Sample key"
      detail="In your own company, you would sign in or paste a key here."
      error={connect.error}
    >
      <Button variant="primary" data-lead busy={connect.busy} onClick={() => connect.run()}>
        Use the sample key
      </Button>
    </Offer>
  );
}
