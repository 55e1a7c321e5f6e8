import { Tabs as Primitive } from "radix-ui";
import type { ReactNode } from "react";

interface TabsProps {
  label: string;
  tabs: { key: string; label: string; content: ReactNode }[];
  /** An unknown or missing key selects the first tab. */
  selected: string | undefined;
  onSelect: (key: string) => void;
}

export function Tabs({ label, tabs, selected, onSelect }: TabsProps) {
  const current = tabs.find((tab) => tab.key === selected) ?? tabs[0];
  return (
    <Primitive.Root value={current?.key} onValueChange={onSelect}>
      <Primitive.List aria-label={label} className="mb-6 flex gap-5 border-b">
        {tabs.map((tab) => (
          <Primitive.Trigger
            key={tab.key}
            value={tab.key}
            className="-mb-px h-9 border-b-2 border-transparent font-medium whitespace-nowrap text-muted outline-offset-4 hover:text-ink aria-selected:border-ink aria-selected:text-ink"
          >
            {tab.label}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      {tabs.map((tab) => (
        <Primitive.Content key={tab.key} value={tab.key} tabIndex={-1} className="space-y-8 outline-none">
          {tab.content}
        </Primitive.Content>
      ))}
    </Primitive.Root>
  );
}
