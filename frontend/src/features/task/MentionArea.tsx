import { type ComponentProps, type KeyboardEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Agent } from "@/api/types";
import { Clipped } from "@/ui/Clipped";
import { TextArea } from "@/ui/fields";
import { arrowStep, isComposing, isEnter, wrapIndex } from "@/ui/keyboard";
import { ListOption } from "@/ui/ListOption";
import { Avatar } from "@/ui/marks";
import { mentionBeingTyped } from "./mentions";

const SUGGESTIONS = 6;

interface Props extends Omit<ComponentProps<"textarea">, "onChange" | "ref"> {
  value: string;
  onChange: (text: string) => void;
  agents: Pick<Agent, "id" | "name" | "title">[];
}

/** A text area that suggests agents after an "@". */
export function MentionArea({ value, onChange, agents, ...rest }: Props) {
  const area = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const [caret, setCaret] = useState<number>();
  const [cursor, setCursor] = useState(0);
  const [dismissedAt, setDismissedAt] = useState<number>();
  const mention = caret === undefined ? undefined : mentionBeingTyped(value.slice(0, caret));
  const suggestions =
    mention && mention.start !== dismissedAt
      ? agents.filter(({ name }) => name.toLowerCase().includes(mention.typed.toLowerCase())).slice(0, SUGGESTIONS)
      : [];
  const active = Math.min(cursor, suggestions.length - 1);
  const open = suggestions.length > 0;

  function complete(name: string) {
    const head = `${value.slice(0, mention?.start)}@${name} `;
    flushSync(() => onChange(head + value.slice(caret)));
    area.current?.setSelectionRange(head.length, head.length);
    setCaret(undefined);
    setDismissedAt(mention?.start);
  }

  function onKeyDown(event: KeyboardEvent) {
    const chosen = suggestions[active];
    if (!chosen || isComposing(event) || event.metaKey || event.ctrlKey) return;
    const step = arrowStep(event);
    if (step !== 0) setCursor(wrapIndex(active + step, suggestions.length));
    else if (isEnter(event) || event.key === "Tab") complete(chosen.name);
    else if (event.key === "Escape") setDismissedAt(mention?.start);
    else return;
    event.preventDefault();
  }

  return (
    <div className="relative">
      {open && (
        <div
          id={listId}
          role="listbox"
          aria-label="Agents"
          className="absolute bottom-full left-2 z-10 mb-1.5 w-64 rounded-lg bg-raised p-1 shadow-float"
        >
          {suggestions.map(({ id, name, title }, index) => (
            <ListOption
              key={id}
              id={`${listId}-${index}`}
              active={index === active}
              onPoint={() => setCursor(index)}
              onChoose={() => complete(name)}
            >
              <Avatar name={name} />
              <Clipped className="font-medium">{name}</Clipped>
              <Clipped className="flex-1 text-xs text-muted">{title}</Clipped>
            </ListOption>
          ))}
        </div>
      )}
      <TextArea
        ref={area}
        value={value}
        aria-autocomplete="list"
        aria-controls={open ? listId : undefined}
        aria-activedescendant={open ? `${listId}-${active}` : undefined}
        onChange={({ target }) => {
          onChange(target.value);
          setCaret(target.selectionStart);
          setCursor(0);
          if (target.value[target.selectionStart - 1] === "@") setDismissedAt(undefined);
        }}
        onSelect={(event) => setCaret(event.currentTarget.selectionStart)}
        onBlur={() => setCaret(undefined)}
        onKeyDown={onKeyDown}
        {...rest}
      />
    </div>
  );
}
