import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { textOf } from "@/api/client";
import { accountListQuery } from "@/api/queries";
import type { Run } from "@/api/types";
import { asProvider, describeAccount } from "@/features/accounts/providers";
import { useCompany, usePrefix } from "@/features/company/context";

/** Whose account a run spent on, where, and on whose behalf. */
export function RunAccount({ run }: { run: Run }) {
  const params = usePrefix();
  const list = useQuery(accountListQuery(useCompany().id)).data;
  const id = textOf(run.contextSnapshot.aiConnection, "connectionId");
  const account = list?.connections.find((each) => each.id === id);
  const provider = textOf(run.contextSnapshot.aiConnection, "provider");
  const environment = textOf(run.contextSnapshot.paperclipEnvironment, "name");
  if (!list) return null;
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 [&>dt]:text-muted">
      {account && (
        <>
          <dt>Account</dt>
          <dd className="min-w-0">
            <Link to="/$prefix/accounts" params={params} className="link">
              <bdi>{account.name}</bdi>
            </Link>{" "}
            <span className="text-muted">
              · {account.status === "revoked" ? "since removed" : describeAccount(account)}
            </span>
          </dd>
        </>
      )}
      {provider && !asProvider(provider) && (
        <>
          <dt>Provider</dt>
          <dd className="min-w-0">
            <Link to="/$prefix/accounts" params={params} className="link">
              <bdi>{textOf(run.contextSnapshot.aiConnection, "name")}</bdi>
            </Link>
          </dd>
        </>
      )}
      {environment && (
        <>
          <dt>Environment</dt>
          <dd className="min-w-0">
            <Link to="/$prefix/environments" params={params} className="link">
              <bdi>{environment}</bdi>
            </Link>
          </dd>
        </>
      )}
      <dt>Responsible user</dt>
      <dd>{run.responsibleUserId === list.currentUserId ? "You" : run.responsibleUserId}</dd>
    </dl>
  );
}
