import { type KeyboardEvent as ReactKeyboardEvent, useEffectEvent, useLayoutEffect } from "react";

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** Whether a key press belongs to an input method. WebKit ends the composition first and leaves only key code 229. */
export function isComposing(event: KeyboardEvent | ReactKeyboardEvent): boolean {
  const native = "nativeEvent" in event ? event.nativeEvent : event;
  return native.isComposing || native.keyCode === 229;
}

export function isEnter(event: ReactKeyboardEvent): boolean {
  return event.key === "Enter" && !isComposing(event);
}

/** Whether something has taken the focus. When its holder is removed, it only falls to a frame around `opener`. */
export function isFocusTaken(opener: Element | null): boolean {
  return !document.activeElement?.contains(opener);
}

function isBusy(target: EventTarget | null): boolean {
  return target instanceof Element && !!target.closest("input, textarea, select, [role=dialog], [data-floating]");
}

/**
 * Calls `action` when one of `keys` is pressed anywhere. A bare key is ignored while the user types or a dialog
 * has the focus; one written as "mod+k" (Command or Control) always works.
 */
export function useShortcut(keys: string[], action: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.altKey || isComposing(event)) return;
    const modified = event.metaKey || event.ctrlKey;
    if (!keys.includes(modified ? `mod+${event.key}` : event.key)) return;
    if (!modified && isBusy(event.target)) return;
    event.preventDefault();
    action();
  });
  // An ordinary effect runs after the screen is drawn, and a key pressed in between would be lost.
  useLayoutEffect(() => {
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
}

/** How far an arrow key moves through a list: 1, -1, or 0 for any other key. */
export function arrowStep(event: ReactKeyboardEvent): number {
  if (isComposing(event)) return 0;
  return event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
}

export function wrapIndex(index: number, length: number): number {
  return length === 0 ? 0 : (index + length) % length;
}
