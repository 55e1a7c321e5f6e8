import { type ReactNode, useReducer } from "react";
import { useCompany } from "@/features/company/context";
import { NewAccount } from "@/features/connections/NewAccount";
import { ModelPicker } from "@/features/models/ModelPicker";
import { TrialOffer } from "@/features/trial/TrialOffer";
import { Button } from "@/ui/Button";
import { useDraft } from "@/ui/drafts";
import { Form } from "@/ui/Form";
import { EndpointOffer, OrganisationOffer, useHasOtherModels } from "./otherModels";
import { SetupFrame } from "./SetupFrame";

interface Props {
  /** Called with a model that takes the place of an account. */
  onModel: (setting: string) => void;
  exit: ReactNode;
}

export function AccountStep({ onModel, exit }: Props) {
  const hasOtherModels = useHasOtherModels();
  const [additions, noteAddition] = useReducer((count: number) => count + 1, 0);
  return (
    <SetupFrame
      step="Account"
      title={hasOtherModels ? "Choose a model, or connect an account" : "Connect an account"}
      lead={
        hasOtherModels
          ? "The models of your organisation or your endpoints need no account of your own."
          : "Agents think with Claude, OpenAI’s models or OpenRouter’s, on your subscription or with an API key."
      }
      aside={
        <div className="space-y-2">
          <OrganisationOffer onAdded={noteAddition} />
          <EndpointOffer onAdded={noteAddition} />
          <TrialOffer />
        </div>
      }
      exit={exit}
    >
      {hasOtherModels && <ModelForm key={additions} startOpen={additions > 0} onModel={onModel} />}
      <div className="p-5">
        <NewAccount />
      </div>
    </SetupFrame>
  );
}

function ModelForm({ onModel, startOpen }: Pick<Props, "onModel"> & { startOpen: boolean }) {
  const { id } = useCompany();
  const draft = useDraft(`setup-model:${id}`, { model: "" });
  const { model } = draft.value;
  function proceed() {
    draft.clear();
    onModel(model);
  }
  return (
    <Form onSubmit={proceed} className="space-y-4 border-b p-5">
      <ModelPicker
        startOpen={startOpen}
        kind="opencodeNative"
        companyId={id}
        value={model}
        onChange={(next) => draft.change({ model: next })}
      />
      <div className="flex justify-end">
        <Button type="submit" variant="primary">
          Continue with this model
        </Button>
      </div>
    </Form>
  );
}
