import { useNavigate } from "@tanstack/react-router";
import { GitBranch } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ApiError, api, reply } from "@/api/client";
import { useAction } from "@/api/useAction";
import { useCompany } from "@/features/company/context";
import { useCompanyStatus } from "@/features/company/useCompanyStatus";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Form, FormError } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { isolated } from "@/ui/format";
import { Notice } from "@/ui/Notice";
import { Section } from "@/ui/Page";

/** Archiving the company, which can be undone, and deleting it, which cannot. */
export function Closing() {
  const archived = useCompany().status === "archived";
  const setStatus = useCompanyStatus();
  const [deleting, setDeleting] = useState(false);
  return (
    <Section title="Archive or delete">
      <div className="card divide-y">
        <Offer detail="An archived company keeps everything and runs nothing. You can bring it back at any time.">
          <Button busy={setStatus.busy} onClick={() => setStatus.run(archived ? "active" : "archived")}>
            {archived ? "Bring it back" : "Archive company"}
          </Button>
        </Offer>
        <Offer detail="Deleting removes its agents, tasks and history from this computer for good.">
          <Button variant="danger" onClick={() => setDeleting(true)}>
            Delete company…
          </Button>
        </Offer>
      </div>
      {deleting && <DeleteCompany onClose={() => setDeleting(false)} />}
    </Section>
  );
}

function Offer({ detail, children }: { detail: string; children: ReactNode }) {
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 py-3">
      <p className="min-w-48 flex-1 text-soft">{detail}</p>
      {children}
    </div>
  );
}

function DeleteCompany({ onClose }: { onClose: () => void }) {
  const company = useCompany();
  const navigate = useNavigate();
  const [typed, setTyped] = useState("");
  const confirmed = typed.trim().toUpperCase() === company.issuePrefix;
  const remove = useAction(
    (discardUnmerged: boolean) =>
      reply(
        api.DELETE("/api/companies/{companyId}", {
          params: { path: { companyId: company.id }, query: { discardUnmerged } },
        }),
      ),
    { inline: true, onDone: () => navigate({ to: "/", replace: true }) },
  );
  const unmerged = remove.error instanceof ApiError && remove.error.code === "unmerged_work";
  return (
    <Dialog title={`Delete ${isolated(company.name)}?`} onClose={onClose}>
      <Form onSubmit={() => confirmed && remove.run(unmerged)} busy={remove.busy} className="space-y-4">
        <p className="text-soft">
          Its runs stop. Its agents and their own folders, its tasks, attachments and secrets are deleted, and so is
          each account that no other company uses. Your projects’ folders stay.
        </p>
        <TextField
          label={`Type ${company.issuePrefix} to confirm`}
          autoComplete="off"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        {unmerged ? (
          <Notice tone="warn" icon={GitBranch} title="Some tasks have changes that are not merged">
            <p>They are in your inbox, where you can merge them first. Deleting the company discards them.</p>
          </Notice>
        ) : (
          <FormError error={remove.error} />
        )}
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="danger" busy={remove.busy} disabled={!confirmed}>
            {unmerged ? "Discard them and delete" : "Delete for good"}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
