/** Timers up to this long are work under way: debounces, and React holding back a reveal. Longer ones are idling. */
const BRIEF_MS = 450;
const QUIET_FRAMES = 3;
const PATIENCE_MS = 20_000;

const delay = window.setTimeout.bind(window);
const timers = new Set<unknown>();
let stirred = false;

/** Starts to note signs of work. React keeps the functions that it finds, so this must run before it loads. */
export function watchWork(): void {
  const cancel = window.clearTimeout.bind(window);
  const post = MessagePort.prototype.postMessage;
  Object.assign(window, {
    setTimeout(callback: (...values: unknown[]) => void, milliseconds = 0, ...values: unknown[]) {
      const timer = delay(() => {
        if (timers.delete(timer)) stirred = true;
        callback(...values);
      }, milliseconds);
      if (milliseconds <= BRIEF_MS) timers.add(timer);
      return timer;
    },
    clearTimeout(timer?: number) {
      timers.delete(timer);
      cancel(timer);
    },
  });
  // React's scheduler posts a message for each slice of rendering.
  MessagePort.prototype.postMessage = function (this: MessagePort, ...values: unknown[]) {
    stirred = true;
    Reflect.apply(post, this, values);
  };
  new MutationObserver(() => {
    stirred = true;
  }).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** A page that is out of sight draws no frames. */
function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    delay(resolve, 100);
  });
}

/** Resolves once fonts are loaded and nothing has happened for a few frames. */
export async function settle(): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let quiet = 0; quiet < QUIET_FRAMES; ) {
    if (performance.now() > deadline) throw new Error(`The story was still changing after ${PATIENCE_MS / 1000} s.`);
    stirred = false;
    await nextFrame();
    quiet = stirred || timers.size > 0 || document.fonts.status === "loading" ? 0 : quiet + 1;
  }
}
