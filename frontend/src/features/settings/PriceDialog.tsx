import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, reply } from "@/api/client";
import { providersQuery } from "@/api/queries";
import { useAction } from "@/api/useAction";
import { PROVIDER_IDS, providerName } from "@/features/accounts/providers";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Form, FormError } from "@/ui/Form";
import { SelectField, TextField } from "@/ui/fields";
import { type Price, RATE_KEYS, RATES, type Rate } from "./rates";

/** Sets a model's price. `price` holds whatever is known of it already. */
export function PriceDialog({ price, onClose }: { price: Partial<Price>; onClose: () => void }) {
  const [provider, setProvider] = useState(price.provider ?? "anthropic");
  const added = useQuery(providersQuery).data ?? [];
  const providers = [...PROVIDER_IDS.map((id) => ({ id, name: providerName(id) })), ...added];
  const [model, setModel] = useState(price.model ?? "");
  const [typed, setTyped] = useState<Partial<Record<Rate, string>>>({});
  const shown = (rate: Rate) => typed[rate] ?? String(price[rate] ?? "");
  const which = { provider, model: model.trim() };

  const save = useAction(
    () => {
      const rates = Object.fromEntries(RATE_KEYS.map((rate) => [rate, Number(shown(rate))])) as Record<Rate, number>;
      return reply(api.PUT("/api/instance/prices", { body: { ...which, ...rates } }));
    },
    { inline: true, onDone: onClose },
  );
  const reset = useAction(() => reply(api.DELETE("/api/instance/prices", { params: { query: which } })), {
    inline: true,
    onDone: onClose,
  });

  return (
    <Dialog title={price.model ? `Price of ${price.model}` : "Add a price"} onClose={onClose}>
      <Form onSubmit={save.run} busy={save.busy} className="space-y-4">
        <p className="text-soft">US dollars for a million tokens. It applies to calls made from now on.</p>
        {!price.model && (
          <>
            <SelectField label="Provider" value={provider} onChange={(event) => setProvider(event.target.value)}>
              {providers.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </SelectField>
            <TextField
              label="Model"
              required
              literal
              value={model}
              onChange={(event) => setModel(event.target.value)}
            />
          </>
        )}
        <div className="grid grid-cols-2 gap-3">
          {RATE_KEYS.map((rate) => (
            <TextField
              key={rate}
              label={RATES[rate]}
              type="number"
              required
              min={0}
              step="any"
              value={shown(rate)}
              onChange={(event) => setTyped({ ...typed, [rate]: event.target.value })}
            />
          ))}
        </div>
        <FormError error={save.error ?? reset.error} />
        <div className="flex flex-wrap justify-end gap-2">
          {price.source === "override" && (
            <Button variant="danger" busy={reset.busy} onClick={() => reset.run()} className="mr-auto">
              Remove my price
            </Button>
          )}
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.busy}>
            Save price
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
