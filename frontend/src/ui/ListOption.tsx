import { type ReactNode, useEffect, useRef } from "react";

interface ListOptionProps {
  id: string;
  active: boolean;
  /** It can still be pointed at, so that it is read out. */
  disabled?: boolean;
  onPoint: () => void;
  onChoose: () => void;
  children: ReactNode;
}

/** An option of a list box that is steered from a text field, which keeps the focus. */
export function ListOption({ id, active, disabled, onPoint, onChoose, children }: ListOptionProps) {
  const element = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (active) element.current?.scrollIntoView({ block: "nearest" });
  }, [active]);
  return (
    <button
      ref={element}
      id={id}
      type="button"
      role="option"
      tabIndex={-1}
      aria-selected={active}
      aria-disabled={disabled || undefined}
      onPointerMove={onPoint}
      onMouseDown={(event) => event.preventDefault()}
      onClick={onChoose}
      className="flex min-h-9 w-full items-center gap-2.5 rounded-md px-2.5 text-left aria-disabled:cursor-not-allowed aria-selected:bg-pressed"
    >
      {children}
    </button>
  );
}
