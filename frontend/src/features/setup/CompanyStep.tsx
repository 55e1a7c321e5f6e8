import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { useReducer } from "react";
import { api, reply } from "@/api/client";
import { useLiveEvents } from "@/api/live";
import { companiesQuery } from "@/api/queries";
import { useAction } from "@/api/useAction";
import { RestoreOffer } from "@/features/backups/RestoreOffer";
import { isOwn, lastTrial } from "@/features/company/choose";
import { ModelPicker } from "@/features/models/ModelPicker";
import { ImportOffer } from "@/features/transfer/ImportOffer";
import { TrialOffer } from "@/features/trial/TrialOffer";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Form, FormError } from "@/ui/Form";
import { TextField } from "@/ui/fields";
import { Loaded, Loading } from "@/ui/states";
import { leaveFirstModel } from "./firstModel";
import { OrganisationOffer, useHasOtherModels } from "./otherModels";
import { exitLook, SetupFrame, SetupScreen } from "./SetupFrame";

/** Enough for some days of real work, and little enough not to hurt if agents go astray. */
const PROPOSED_DOLLARS = "50";

export function CompanyStep() {
  // The form loads only once the socket listens, or models that arrive between the two would be missed.
  const connection = useLiveEvents();
  return <SetupScreen>{connection === "connecting" ? <Loading /> : <NewCompany />}</SetupScreen>;
}

function NewCompany() {
  const navigate = useNavigate();
  const draft = useDraft("new-company", { name: "", budget: PROPOSED_DOLLARS, model: "" });
  const hasOtherModels = useHasOtherModels();
  const [additions, noteAddition] = useReducer((count: number) => count + 1, 0);
  const body = { name: draft.value.name.trim(), budgetMonthlyCents: Math.round(Number(draft.value.budget) * 100) };
  const create = useAction(() => reply(api.POST("/api/companies", { body })), {
    inline: true,
    onDone: ({ id, issuePrefix }) => {
      if (hasOtherModels && draft.value.model) leaveFirstModel(id, draft.value.model);
      draft.clear();
      void navigate({ to: "/$prefix/setup", params: { prefix: issuePrefix }, replace: true });
    },
  });
  return (
    <Loaded query={useQuery(companiesQuery)} what="your companies">
      {(companies) => (
        <SetupFrame
          step="Company"
          title="Name your company"
          lead="A company is a team of AI agents and the tasks you give them."
          aside={
            <div className="space-y-2">
              <OrganisationOffer onAdded={noteAddition} />
              <ImportOffer />
              <TrialOffer earlier={lastTrial(companies)} />
              {companies.length === 0 && <RestoreOffer />}
            </div>
          }
          exit={
            companies.some(isOwn) && (
              <Link to="/" className={exitLook}>
                Cancel
              </Link>
            )
          }
        >
          <Form onSubmit={create.run} busy={create.busy} className="space-y-4 p-5">
            <TextField
              label="Company name"
              required
              autoFocus
              hint="You can change it later."
              value={draft.value.name}
              onChange={(event) => draft.change({ name: event.target.value })}
            />
            <TextField
              label="Monthly budget, in dollars"
              type="number"
              min={0.01}
              max={1e12}
              step="0.01"
              placeholder="No limit"
              hint="You are warned at 80%, and work on API keys stops at the limit."
              value={draft.value.budget}
              onChange={(event) => draft.change({ budget: event.target.value })}
              className="[&>input]:w-28"
            />
            {hasOtherModels && (
              <ModelPicker
                key={additions}
                startOpen={additions > 0}
                kind="opencodeNative"
                optional
                hint="For your first agent. Leave it empty to connect an account instead."
                value={draft.value.model}
                onChange={(model) => draft.change({ model })}
              />
            )}
            <FormError error={create.error} />
            <div className="flex justify-end">
              <Button type="submit" variant="primary" busy={create.busy}>
                Continue
              </Button>
            </div>
          </Form>
        </SetupFrame>
      )}
    </Loaded>
  );
}
