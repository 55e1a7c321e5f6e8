import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import { type AnyRouter, useRouter } from "@tanstack/react-router";
import { useEffect } from "react";
import { refresh } from "@/api/cache";
import { api } from "@/api/client";
import { inWindow } from "./window";

/** What the window's menus, links and notifications ask of the page. */
interface Command {
  /** A screen's address. */
  go?: string;
  /** A shortcut, as `useShortcut` takes it. */
  press?: string;
}

declare global {
  interface WindowEventMap {
    desktop: CustomEvent<Command>;
  }
}

/** Joins the page to the desktop window, if that is where it is. */
export function useWindowBridge(): void {
  const client = useQueryClient();
  const router = useRouter();
  useEffect(() => {
    if (!inWindow()) return;
    const joined = new AbortController();
    join(router, client, joined.signal);
    return () => joined.abort();
  }, [router, client]);
}

function join(router: AnyRouter, client: QueryClient, signal: AbortSignal): void {
  const report = createReporter();
  const tell = (focused: boolean) => report({ page: location.pathname + location.search, focused });
  const tellNow = () => tell(document.hasFocus());
  addEventListener("focus", tellNow, { signal });
  addEventListener("blur", tellNow, { signal });
  addEventListener("pageshow", tellNow, { signal });
  addEventListener("pagehide", () => tell(false), { signal });
  signal.addEventListener("abort", router.subscribe("onResolved", tellNow));
  tellNow();

  const obey = (event: CustomEvent<Command>) => {
    const { go, press } = event.detail;
    event.preventDefault();
    // The page hears only of the company that it shows, and the screen may be a new one's.
    if (go) void refresh(client, ["companies"]).then(() => router.navigate({ href: go }));
    if (press) {
      const key = press.replace("mod+", "");
      document.dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey: key !== press, cancelable: true }));
    }
  };
  addEventListener("desktop", obey, { signal });
}

interface Report {
  page: string;
  focused: boolean;
}

/** Sends one report at a time, so that the latest is the last to arrive. */
function createReporter(): (report: Report) => void {
  let sending: Promise<unknown> = Promise.resolve();
  let latest: Report;
  return (body) => {
    latest = body;
    sending = sending.then(() => {
      // A report that is lost is made good by the next.
      if (body === latest) return api.PUT("/api/desktop/page", { body, keepalive: true }).catch(() => {});
    });
  };
}
