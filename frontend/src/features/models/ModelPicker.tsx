import { ChevronsUpDown } from "lucide-react";
import { Popover } from "radix-ui";
import { type KeyboardEvent, useEffect, useId, useMemo, useRef, useState } from "react";
import type { Kind } from "@/features/agents/programs";
import { Clipped } from "@/ui/Clipped";
import { Field, VERBATIM } from "@/ui/fields";
import { arrowStep, isComposing, wrapIndex } from "@/ui/keyboard";
import { ChoiceList, DEFAULT_MODEL, optionId } from "./ChoiceList";
import { type Choice, canChoose, groupsOf, settingLeft } from "./choices";
import { findModel, namesOf } from "./naming";
import { useShelf } from "./useShelf";

interface Props {
  kind: Kind;
  /** Left out before there is a company. */
  companyId?: string;
  /** The agent's model setting. Empty is the program's default. */
  value: string;
  onChange: (setting: string) => void;
  /** Lets a form go on with no model, for a program that has no default. */
  optional?: boolean;
  /** Takes the focus and shows the list at once. */
  startOpen?: boolean;
  hint?: string;
  className?: string;
}

/** What the user has done since the list opened. */
interface Visit {
  /** Absent until they type. */
  text?: string;
  /** A key and not a place, since models arrive while the list is open. */
  pointedAt?: string;
  pages?: ReadonlyMap<string, number>;
}

const PAGE_KEYS: Record<string, number> = { PageDown: 8, PageUp: -8 };

/** A field that searches the models that a program can run, and also takes an id that is not among them. */
export function ModelPicker({ kind, companyId, value, onChange, optional, startOpen, hint, className }: Props) {
  const listId = useId();
  const input = useRef<HTMLInputElement>(null);
  const { query, shelf, firstSync, settled, syncInBackground } = useShelf(kind, companyId);
  const [visit, setVisit] = useState<Visit | undefined>(startOpen ? {} : undefined);
  // Later than autoFocus, so that a dialog that is closing has let go of the focus.
  useEffect(() => {
    if (startOpen) {
      input.current?.focus();
      input.current?.select();
    }
  }, [startOpen]);
  const { text, pointedAt, pages } = visit ?? {};
  const open = visit !== undefined;
  const groups = useMemo(
    () => (open ? groupsOf(shelf, { text: text ?? "", value, pages }) : []),
    [open, shelf, text, value, pages],
  );
  const choices = groups.flatMap((group) => group.choices);
  const active =
    choices.find(({ key }) => key === pointedAt) ??
    choices.find((choice) => text === undefined && "setting" in choice && choice.setting === value) ??
    choices.find((choice) => (choice.type === "model" ? canChoose(choice) : choice.type === "default")) ??
    choices[0];

  function show(next: Visit) {
    if (!open) {
      syncInBackground();
      if (query.isError) void query.refetch();
    }
    setVisit(next);
  }

  function choose(choice: Choice) {
    if (choice.type === "more") {
      const more = new Map(pages).set(choice.provider, (pages?.get(choice.provider) ?? 0) + 1);
      setVisit({ text, pages: more, pointedAt: choices[choices.indexOf(choice) - 1]?.key });
    } else if (canChoose(choice)) {
      setVisit(undefined);
      onChange(choice.setting);
    }
  }

  function leave() {
    const setting = text === undefined ? undefined : optional && !text.trim() ? "" : settingLeft(shelf, text);
    setVisit(undefined);
    if (setting !== undefined && setting !== value) onChange(setting);
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    if (isComposing(event)) return;
    const [step, leap] = [arrowStep(event), PAGE_KEYS[event.key]];
    const place = active ? choices.indexOf(active) : 0;
    const pointAt = (next: number) => setVisit({ ...visit, pointedAt: choices[next]?.key });
    if (!open && step !== 0) {
      show({});
      event.currentTarget.select();
    } else if (!open) return;
    else if (step !== 0) pointAt(wrapIndex(place + step, choices.length));
    else if (leap) pointAt(Math.max(0, Math.min(place + leap, choices.length - 1)));
    else if (event.key === "Escape") setVisit(undefined);
    else if (event.key !== "Enter") return;
    else if (active) choose(active);
    event.preventDefault();
  }

  const { name, provider } = namesOf(shelf, value);
  const listed = findModel(shelf, value);
  const missing = value && settled && !listed && "This model is not among those on offer, so runs on it may fail.";
  const warning = listed?.reason ?? missing;

  function note(): string | undefined {
    if (!query.data) return query.error ? `Couldn’t load the models. ${query.error.message}` : "Loading the models…";
    if (firstSync) return "Asking your organisation for its models…";
    if (choices.some(({ type }) => type === "model")) return undefined;
    return text?.trim() ? "No model matches." : "No models are listed. You can type a model’s id.";
  }
  const status = open && note();

  return (
    <Field label="Model" hint={warning ? <span className="text-warn">{warning}</span> : hint} className={className}>
      {(control) => (
        <Popover.Root open={open}>
          <Popover.Anchor className="control relative flex h-9 items-center gap-2 has-[input:focus-visible]:outline-2 has-[input:focus-visible]:outline-accent-ink">
            <input
              ref={input}
              {...control}
              role="combobox"
              aria-autocomplete="list"
              aria-expanded={open}
              aria-controls={open ? (choices.length > 0 ? listId : `${listId}-status`) : undefined}
              aria-activedescendant={active && optionId(listId, active)}
              aria-describedby={`${listId}-provider ${control["aria-describedby"] ?? ""}`.trim()}
              dir="auto"
              autoComplete="off"
              {...VERBATIM}
              required={shelf.qualified && !optional}
              placeholder={shelf.qualified || open ? "Search models" : DEFAULT_MODEL}
              value={text ?? name}
              onChange={(event) => show({ text: event.target.value })}
              onClick={(event) => {
                if (open) return;
                show({});
                event.currentTarget.select();
              }}
              onBlur={() => document.activeElement !== input.current && leave()}
              onKeyDown={onKeyDown}
              className="h-full min-w-0 flex-1 truncate text-left outline-none"
            />
            {/* biome-ignore lint/a11y: a larger target for the pointer. The field itself takes the keys. */}
            <span
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => {
                input.current?.focus();
                if (open) leave();
                else input.current?.click();
              }}
              className="-mr-2.5 flex h-full max-w-[45%] cursor-default items-center gap-2 pr-2.5 text-muted"
            >
              <span id={`${listId}-provider`} className="flex min-w-0">
                {shelf.qualified && text === undefined && <Clipped>{provider}</Clipped>}
              </span>
              <ChevronsUpDown className="size-3.5" />
            </span>
          </Popover.Anchor>
          <Popover.Content
            data-floating
            role="presentation"
            align="start"
            sideOffset={4}
            collisionPadding={8}
            // The focus never leaves the field.
            onOpenAutoFocus={(event) => event.preventDefault()}
            onCloseAutoFocus={(event) => event.preventDefault()}
            onMouseDown={(event) => event.preventDefault()}
            className="z-50 flex max-h-[min(22rem,var(--radix-popover-content-available-height))] w-(--radix-popover-trigger-width) min-w-[min(26rem,100vw-2rem)] animate-appear flex-col overflow-hidden rounded-lg bg-raised text-ink shadow-float outline-none"
          >
            {status && (
              <p
                id={`${listId}-status`}
                role="status"
                className="px-3.5 py-2.5 wrap-anywhere text-muted not-last:border-b"
              >
                {status}
              </p>
            )}
            {choices.length > 0 && (
              <ChoiceList
                id={listId}
                groups={groups}
                value={value}
                active={active}
                onPoint={(choice) => choice !== active && setVisit({ ...visit, pointedAt: choice.key })}
                onChoose={choose}
              />
            )}
          </Popover.Content>
        </Popover.Root>
      )}
    </Field>
  );
}
