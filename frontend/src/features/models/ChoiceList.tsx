import { clsx } from "clsx";
import { Check } from "lucide-react";
import { Clipped } from "@/ui/Clipped";
import { isolated, wholeNumber } from "@/ui/format";
import { ListOption } from "@/ui/ListOption";
import { Badge } from "@/ui/marks";
import { type Choice, canChoose, type Group } from "./choices";

export const DEFAULT_MODEL = "The program’s default";

interface Props {
  id: string;
  groups: Group[];
  value: string;
  active: Choice | undefined;
  onPoint: (choice: Choice) => void;
  onChoose: (choice: Choice) => void;
}

export function optionId(listId: string, { key }: Choice): string {
  return `${listId}-${encodeURIComponent(key)}`;
}

export function ChoiceList({ id, groups, value, active, onPoint, onChoose }: Props) {
  return (
    <div id={id} role="listbox" aria-label="Models" tabIndex={-1} className="min-h-0 scroll-py-8 overflow-y-auto p-1">
      {groups.map(({ key, title, reason, choices }, place) => (
        // biome-ignore lint/a11y/useSemanticElements: a list box cannot hold a fieldset.
        <div key={key} role="group" aria-label={title} aria-describedby={reason && `${id}-reason-${place}`}>
          {title && (
            <div aria-hidden className="px-2.5 pt-2 pb-1 text-xs">
              <Clipped className="block font-medium text-muted">{title}</Clipped>
              {reason && (
                <p id={`${id}-reason-${place}`} className="wrap-anywhere text-warn">
                  {reason}
                </p>
              )}
            </div>
          )}
          {choices.map((choice) => (
            <ListOption
              key={choice.key}
              id={optionId(id, choice)}
              active={choice === active}
              disabled={!canChoose(choice)}
              onPoint={() => onPoint(choice)}
              onChoose={() => onChoose(choice)}
            >
              <Wording choice={choice} />
              {"setting" in choice && choice.setting === value && <Check className="size-3.5 text-accent-ink" />}
            </ListOption>
          ))}
        </div>
      ))}
    </div>
  );
}

function Wording({ choice }: { choice: Choice }) {
  if (choice.type === "default") return <span className="flex-1">{DEFAULT_MODEL}</span>;
  if (choice.type === "more") {
    return <span className="text-accent-ink">Show more ({wholeNumber(choice.hidden)})</span>;
  }
  if (choice.type === "typed") {
    return (
      <span className="min-w-0 flex-1 py-1.5 wrap-anywhere">
        Use “{isolated(choice.id)}”{choice.providerName && ` on ${isolated(choice.providerName)}`}
      </span>
    );
  }
  const { name, id, free, selectable } = choice.model;
  return (
    <>
      <span className="min-w-0 flex-1 py-1.5">
        <span className="flex items-baseline gap-2">
          <Clipped className={clsx("max-w-full shrink-0", !selectable && "text-muted")}>{name}</Clipped>{" "}
          {id !== name && <Clipped className="font-mono text-xs text-soft">{id}</Clipped>}
        </span>{" "}
        {choice.reason && <span className="block text-xs wrap-anywhere text-warn">{choice.reason}</span>}
      </span>{" "}
      {free && <Badge tone="good">Free</Badge>}
    </>
  );
}
