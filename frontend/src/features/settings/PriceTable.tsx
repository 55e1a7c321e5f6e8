import { useQuery } from "@tanstack/react-query";
import { CircleAlert, Pencil } from "lucide-react";
import { useState } from "react";
import { pricesQuery } from "@/api/queries";
import { asVendor, VENDOR_IDS } from "@/features/accounts/providers";
import { useProviderNames } from "@/features/providers/useProviderNames";
import { Button, IconButton } from "@/ui/Button";
import { Fold } from "@/ui/Fold";
import { plural } from "@/ui/format";
import { Badge } from "@/ui/marks";
import { Notice } from "@/ui/Notice";
import { Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";
import { PriceDialog } from "./PriceDialog";
import { type Price, RATES } from "./rates";

const COLUMNS = ["input", "cacheRead", "cacheWrite", "output"] as const;

/** The vendors, and then any other provider with a price of the user's. */
function pricedProviders(prices: Price[]): string[] {
  const own = prices.filter(({ source }) => source === "override").map(({ provider }) => provider);
  return [...new Set([...VENDOR_IDS, ...own])];
}

export function PriceTable() {
  const table = useQuery(pricesQuery);
  const nameOf = useProviderNames();
  const [editing, setEditing] = useState<Partial<Price>>();
  const dated =
    table.data && new Date(table.data.date).toLocaleDateString("en", { dateStyle: "long", timeZone: "UTC" });
  return (
    <Section
      title="Model prices"
      description={dated && `US dollars for a million tokens, as published on ${dated}.`}
      action={<Button onClick={() => setEditing({})}>Add a price</Button>}
    >
      <Loaded query={table} what="the prices">
        {({ prices }) => (
          <>
            {prices
              .filter(({ source }) => source === "unknown")
              .map((unknown) => (
                <Notice
                  key={unknown.provider + unknown.model}
                  tone="warn"
                  icon={CircleAlert}
                  title={`${unknown.model} has no price`}
                >
                  <p>
                    {asVendor(unknown.provider)
                      ? "Until it has one, its calls are counted at the provider’s highest rate."
                      : `Until it has one, its calls to “${nameOf(unknown.provider)}” are counted at the highest known rate.`}
                  </p>
                  <Button onClick={() => setEditing(unknown)}>Set its price</Button>
                </Notice>
              ))}
            {pricedProviders(prices).map((id) => {
              const rows = prices.filter(({ provider, source }) => provider === id && source !== "unknown");
              if (rows.length === 0) return <Nothing key={id}>No {nameOf(id)} model has a price.</Nothing>;
              return (
                <Fold
                  key={id}
                  className="card p-1.5"
                  initiallyOpen={rows.some(({ source }) => source === "override")}
                  summary={
                    <>
                      <bdi className="truncate font-medium">{nameOf(id)}</bdi>
                      <span className="shrink-0 text-muted">{plural(rows.length, "model")}</span>
                    </>
                  }
                >
                  <Rows prices={rows} onEdit={setEditing} />
                </Fold>
              );
            })}
          </>
        )}
      </Loaded>
      {editing && <PriceDialog price={editing} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}

function Rows({ prices, onEdit }: { prices: Price[]; onEdit: (price: Price) => void }) {
  const cell = (column: string) =>
    `px-2 text-right font-normal whitespace-nowrap ${column.startsWith("cache") ? "max-sm:hidden" : ""}`;
  return (
    <table className="mt-1 w-full tabular-nums">
      <thead>
        <tr className="h-8 text-xs text-muted">
          <th className="px-2 text-left font-normal">Model</th>
          {COLUMNS.map((column) => (
            <th key={column} className={cell(column)}>
              {RATES[column]}
            </th>
          ))}
          <th className="w-7">
            <span className="sr-only">Change</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {prices.map((price) => (
          <tr key={price.model} className="h-9 border-t">
            <th scope="row" className="px-2 py-2 text-left font-normal wrap-anywhere normal-nums">
              <bdi>{price.model}</bdi> {price.source === "override" && <Badge tone="accent">Your price</Badge>}
            </th>
            {COLUMNS.map((column) => (
              <td key={column} className={`${cell(column)} text-soft`}>
                {price[column].toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 4 })}
              </td>
            ))}
            <td>
              <IconButton
                icon={Pencil}
                label={`Change the price of ${price.model}`}
                onClick={() => onEdit(price)}
                className="align-middle *:size-3.5"
              />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
