import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { organisationQuery } from "@/api/queries";
import { Loaded } from "@/ui/states";
import { AddressStep, type SignInPage } from "./AddressStep";
import { LinkStep } from "./LinkStep";
import { OrganisationChoice } from "./OrganisationChoice";

interface Props {
  /** Called once the member is in an organisation and its first sync has ended. */
  onDone?: () => void;
  onCancel?: () => void;
}

/** Signs in to an organisation's server through the browser. It needs no company. */
export function OrganisationSignIn({ onDone, onCancel }: Props) {
  const organisation = useQuery(organisationQuery);
  const [page, setPage] = useState<SignInPage>();
  // Set once a choice is due, so that the step stays until the sync that follows the choice has ended.
  const [choosing, setChoosing] = useState(false);
  const status = organisation.data?.status;
  if (status === "choosing" && !choosing) setChoosing(true);
  if (status === "signed_out" && choosing) setChoosing(false);
  return (
    <Loaded query={organisation} what="the sign-in">
      {({ defaultAddress }) =>
        choosing ? (
          <OrganisationChoice onDone={onDone} onCancel={onCancel} offerSignOut />
        ) : page ? (
          <LinkStep page={page} onDone={onDone} onBack={() => setPage(undefined)} onCancel={onCancel} />
        ) : (
          <AddressStep defaultAddress={defaultAddress} onFound={setPage} onCancel={onCancel} />
        )
      }
    </Loaded>
  );
}
