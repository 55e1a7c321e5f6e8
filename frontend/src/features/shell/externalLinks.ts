import { useRouter } from "@tanstack/react-router";
import { useEffectEvent, useLayoutEffect } from "react";
import { api, reply } from "@/api/client";
import { inWindow } from "@/features/desktop/window";
import { useToast } from "@/ui/Toasts";

const MIDDLE_BUTTON = 1;

function linkOf({ target }: Event): HTMLAnchorElement | null {
  return target instanceof Element ? target.closest<HTMLAnchorElement>("a[href]") : null;
}

function kindOf({ origin, pathname }: HTMLAnchorElement): "screen" | "file" | "outside" {
  if (origin !== location.origin) return "outside";
  return pathname.startsWith("/api/") ? "file" : "screen";
}

/**
 * Handles the links that the router does not. One to a screen opens in place, even if it asks for a new tab.
 * The desktop window has no tabs and no downloads, so there a file is saved with the system's dialog, and any
 * other link goes to the system's browser.
 */
export function useExternalLinks(): void {
  const router = useRouter();
  const toast = useToast();

  async function save(link: HTMLAnchorElement) {
    // A big file takes a while to prepare, and a second press would only meet the first one's dialog.
    if (link.ariaBusy) return;
    link.ariaBusy = "true";
    const body = { source: link.pathname + link.search, name: link.download };
    const { path } = await reply(api.POST("/api/desktop/save", { body })).finally(() => {
      link.ariaBusy = null;
    });
    if (path) toast({ tone: "good", content: `Saved to ${path}` });
  }

  const onClick = useEffectEvent((event: MouseEvent) => {
    const link = linkOf(event);
    if (!link || event.defaultPrevented || event.button > MIDDLE_BUTTON) return;
    const kind = kindOf(link);
    if (kind === "screen" && link.target === "_blank" && event.type === "click") {
      event.preventDefault();
      void router.navigate({ href: link.pathname + link.search + link.hash });
    } else if (kind !== "screen" && inWindow()) {
      event.preventDefault();
      const handed = kind === "file" ? save(link) : reply(api.POST("/api/desktop/open", { body: { url: link.href } }));
      handed.catch((error: Error) => toast({ tone: "bad", content: error.message }));
    }
  });

  // From before the first link is drawn, since a click that nothing hears takes the window away from the app.
  useLayoutEffect(() => {
    // A file dropped beside a drop zone would replace the page.
    const refuseFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") && event.preventDefault();
    const listening = new AbortController();
    document.addEventListener("click", onClick, listening);
    document.addEventListener("auxclick", onClick, listening);
    document.addEventListener("dragover", refuseFiles, listening);
    document.addEventListener("drop", refuseFiles, listening);
    if (inWindow()) {
      // WebKit's menu for a link would open it in the app's place, or save it without asking.
      document.addEventListener("contextmenu", (event) => linkOf(event) && event.preventDefault(), listening);
    }
    return () => listening.abort();
  }, []);
}
