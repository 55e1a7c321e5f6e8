import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, reply } from "@/api/client";
import { organisationChoicesQuery, organisationQuery } from "@/api/queries";
import { useAction } from "@/api/useAction";
import { Button } from "@/ui/Button";
import { Form, FormError } from "@/ui/Form";
import { Choices } from "@/ui/fields";
import { Loaded, Nothing } from "@/ui/states";
import { syncOrganisation } from "./sync";

interface Props {
  onDone?: () => void;
  onCancel?: () => void;
  /** For a member whose organisation may not be among the choices. */
  offerSignOut?: boolean;
}

const focusChosen = (element: HTMLElement | null) => element?.querySelector<HTMLElement>(":checked")?.focus();

/** Chooses one of the member's organisations, and syncs its providers. */
export function OrganisationChoice({ onDone, onCancel, offerSignOut }: Props) {
  const present = useQuery(organisationQuery).data;
  const choices = useQuery(organisationChoicesQuery);
  const [picked, setPicked] = useState(present?.orgId);
  const orgId = (choices.data?.find(({ id }) => id === picked) ?? choices.data?.[0])?.id ?? "";
  const choose = useAction(
    async () => {
      await reply(api.PUT("/api/organisation/choice", { body: { orgId } }));
      await syncOrganisation();
    },
    { inline: true, onDone },
  );
  const signOut = useAction(() => reply(api.DELETE("/api/organisation/session")), { inline: true });
  return (
    <Form onSubmit={choose.run} busy={choose.busy} className="space-y-4">
      <Loaded query={choices} what="your organisations">
        {(all) =>
          all.length === 0 ? (
            <Nothing>
              <bdi>{present?.email ?? "This sign-in"}</bdi> belongs to no organisation yet. Ask an admin to invite you.
            </Nothing>
          ) : (
            <div ref={focusChosen}>
              <Choices
                label="Choose an organisation"
                value={orgId}
                onChange={setPicked}
                options={all.map(({ id, name }) => ({ value: id, label: name }))}
              />
            </div>
          )
        }
      </Loaded>
      <FormError error={choose.error ?? signOut.error} />
      <div className="flex flex-wrap justify-end gap-2">
        {offerSignOut && (
          <Button variant="ghost" busy={signOut.busy} onClick={() => signOut.run()} className="mr-auto">
            Sign out
          </Button>
        )}
        {onCancel && (
          <Button variant="ghost" onClick={onCancel}>
            Cancel
          </Button>
        )}
        {orgId && (
          <Button type="submit" variant="primary" busy={choose.busy}>
            Use this organisation
          </Button>
        )}
        {choices.data?.length === 0 && (
          <Button busy={choices.isFetching} onClick={() => choices.refetch()}>
            Check again
          </Button>
        )}
      </div>
    </Form>
  );
}
