const FOCUSABLE = ":is(a[href], button, input, select, textarea, summary, [tabindex]):not(:disabled)";

function announce(target: Element | undefined, types: [string, string], relatedTarget: Element | undefined): void {
  target?.dispatchEvent(new FocusEvent(types[0], { relatedTarget }));
  target?.dispatchEvent(new FocusEvent(types[1], { relatedTarget, bubbles: true }));
}

/**
 * Acts out the focus within this frame until the user enters it. A story that took the real focus would take
 * the keyboard away from the gallery's tree, and from the story playing beside it.
 */
export function withholdFocus(): void {
  const { focus, blur } = HTMLElement.prototype;
  let entered = false;
  let held: HTMLElement | undefined;
  const current = () => (held?.isConnected ? held : undefined);

  function move(next: HTMLElement | undefined) {
    const last = current();
    if (last === next) return;
    held = undefined;
    announce(last, ["blur", "focusout"], next);
    // A listener may have put the focus somewhere else.
    if (held) return;
    held = next;
    announce(next, ["focus", "focusin"], last);
  }

  HTMLElement.prototype.focus = function (options) {
    if (entered) return focus.call(this, options);
    if (!this.matches(FOCUSABLE) || this.getClientRects().length === 0) return;
    move(this);
    if (!options?.preventScroll) this.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  HTMLElement.prototype.blur = function () {
    if (entered) blur.call(this);
    else if (this === held) move(undefined);
  };
  // Selecting a field's text focuses it too.
  const { select } = HTMLInputElement.prototype;
  HTMLInputElement.prototype.select = function () {
    if (entered) select.call(this);
    else if (this.selectionStart !== null) this.setSelectionRange(0, this.value.length);
  };
  Object.defineProperty(document, "activeElement", { configurable: true, get: () => current() ?? document.body });

  const enter = () => {
    entered = true;
    Reflect.deleteProperty(document, "activeElement");
    current()?.focus({ preventScroll: true });
  };
  addEventListener("focus", enter, { once: true });
}
