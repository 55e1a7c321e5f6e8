import { clsx } from "clsx";
import { Check } from "lucide-react";
import { Popover } from "radix-ui";
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from "react";
import { Clipped } from "./Clipped";
import { arrowStep, isEnter, isFocusTaken, wrapIndex } from "./keyboard";

export interface PickerOption {
  key: string;
  label: string;
  icon?: ReactNode;
  selected?: boolean;
  /** Stays in the list whatever is typed. */
  pinned?: boolean;
  onSelect: () => void;
}

const looks = {
  chip: "h-7 border border-line-strong px-2 text-soft",
  plain: "min-h-7 px-2",
  icon: "size-7 justify-center text-muted",
};

/** What a picker of one particular thing passes on from its caller. */
export interface PickerControls {
  look?: keyof typeof looks;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
}

interface PickerProps extends PickerControls {
  /** What is being chosen. It is read out before the button's content. */
  label: string;
  /** The content says what is being chosen, so the label is not read out as well. */
  selfLabelled?: boolean;
  /** Shows the label as the button's whole name, with the content beside it as its description. */
  captioned?: boolean;
  placeholder: string;
  options: PickerOption[];
  /** Says that the options are loading or could not be loaded. */
  note?: string;
  /** When given, the caller narrows the options to the typed text itself. */
  onSearch?: (text: string) => void;
  children: ReactNode;
}

/** A button that opens a short searchable list. */
export function Picker({
  label,
  selfLabelled,
  captioned,
  look = "plain",
  open,
  onOpenChange,
  children,
  ...list
}: PickerProps) {
  const [ownOpen, setOwnOpen] = useState(false);
  const setOpen = (next: boolean) => {
    setOwnOpen(next);
    onOpenChange?.(next);
  };
  const contentId = useId();
  const trigger = useRef<HTMLButtonElement>(null);
  const frame = clsx("relative flex max-w-full items-center rounded-md hover:bg-pressed", looks[look]);
  const content = (
    <span id={contentId} className="flex min-w-0 items-center gap-2">
      {children}
    </span>
  );
  return (
    <Popover.Root open={open ?? ownOpen} onOpenChange={setOpen}>
      {captioned ? (
        <span className={clsx(frame, "gap-2 has-aria-expanded:bg-pressed")}>
          <Popover.Trigger
            ref={trigger}
            aria-describedby={contentId}
            className="shrink-0 rounded-sm after:absolute after:inset-0"
          >
            {label}
          </Popover.Trigger>
          {content}
        </span>
      ) : (
        <Popover.Trigger ref={trigger} title={label} className={clsx(frame, "aria-expanded:bg-pressed")}>
          {!selfLabelled && <span className="sr-only">{label}: </span>}
          {content}
        </Popover.Trigger>
      )}
      <Popover.Content
        data-floating
        role="group"
        aria-label={`${label} choices`}
        align="start"
        sideOffset={4}
        collisionPadding={8}
        // A choice may open the next picker or a dialog, which must keep the focus it took.
        onCloseAutoFocus={(event) => isFocusTaken(trigger.current) && event.preventDefault()}
        className="z-50 w-60 animate-appear rounded-lg bg-raised text-sm font-normal text-ink shadow-float outline-none"
      >
        <PickerList {...list} onDone={() => setOpen(false)} />
      </Popover.Content>
    </Popover.Root>
  );
}

type ListProps = Pick<PickerProps, "placeholder" | "options" | "note" | "onSearch"> & { onDone: () => void };

function PickerList({ placeholder, options, note, onSearch, onDone }: ListProps) {
  const [text, setText] = useState("");
  const root = useRef<HTMLDivElement>(null);
  const wanted = text.trim().toLowerCase();
  const shown = onSearch
    ? options
    : options.filter(({ label, pinned }) => pinned || label.toLowerCase().includes(wanted));

  function choose(option: PickerOption) {
    onDone();
    option.onSelect();
  }

  function moveFocus(event: KeyboardEvent<HTMLElement>) {
    const stops = [...(root.current?.querySelectorAll<HTMLElement>("input, button") ?? [])];
    const step = arrowStep(event);
    if (step !== 0) {
      event.preventDefault();
      stops[wrapIndex(stops.indexOf(event.currentTarget) + step, stops.length)]?.focus();
    } else if (event.key === "Backspace" || /^\S$/.test(event.key)) {
      stops[0]?.focus();
    }
  }

  return (
    <div ref={root} className="group/list">
      <input
        aria-label={placeholder}
        placeholder={placeholder}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          onSearch?.(event.target.value);
        }}
        onKeyDown={(event) => {
          if (!isEnter(event)) return moveFocus(event);
          event.preventDefault();
          if (shown[0]) choose(shown[0]);
        }}
        className="peer h-9 w-full border-b px-3 outline-none"
      />
      <div className="max-h-64 overflow-y-auto p-1 peer-focus:[&>button:first-child]:bg-pressed">
        {shown.map((option) => (
          <button
            key={option.key}
            type="button"
            aria-current={option.selected}
            onClick={() => choose(option)}
            onKeyDown={moveFocus}
            className="flex h-8 w-full items-center gap-2 rounded-md px-2 text-left outline-none hover:bg-hover focus:bg-pressed"
          >
            <span aria-hidden className="flex text-muted">
              {option.icon}
            </span>
            <Clipped className="flex-1">{option.label}</Clipped>
            {option.selected && <Check className="size-3.5 text-muted" />}
          </button>
        ))}
        {(note || shown.length === 0) && <p className="px-2 py-1.5 text-muted">{note ?? "Nothing matches."}</p>}
      </div>
    </div>
  );
}

/** The note for a picker whose options come from `query`. */
export function loadingNote(query: { data: unknown; error: Error | null }): string | undefined {
  return query.data === undefined ? (query.error?.message ?? "Loading…") : undefined;
}
