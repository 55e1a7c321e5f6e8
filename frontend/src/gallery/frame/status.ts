import type { Report } from "../report";

export const report: Report = { state: "playing", controls: [], steps: [], requests: [], consoleErrors: [] };

/** Sends the report to the gallery around this frame, if there is one. */
export function publish(): void {
  if (parent !== window) parent.postMessage(report, location.origin);
}

function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)) || "The story failed without a message.";
}

/** Marks the story as failed, even if it was ready. The first failure stands, as the cause of any others. */
export function fail(error: unknown): void {
  if (report.state === "failed") return;
  report.state = "failed";
  report.failure = messageOf(error);
  delete document.body.dataset.inFeedStoryReady;
  document.body.dataset.inFeedStoryError = report.failure;
  publish();
}

export function succeed(id: string): void {
  if (report.state === "failed") return;
  report.state = "ready";
  document.body.dataset.inFeedStoryReady = id;
  publish();
}

/** Fails the story for any error that nothing handles, and notes those written to the console. */
export function watchErrors(): void {
  addEventListener("unhandledrejection", ({ reason }) => fail(reason));
  addEventListener(
    "error",
    ({ error, target }) => {
      if (target instanceof HTMLImageElement) fail(`No fixture answers GET ${target.getAttribute("src")}.`);
      else if (error) fail(error);
    },
    { capture: true },
  );
  const write = console.error;
  console.error = (...values: unknown[]) => {
    write(...values);
    report.consoleErrors.push(values.map(messageOf).join(" "));
    publish();
  };
}
