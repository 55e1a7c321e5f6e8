import { useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useEffect, useEffectEvent } from "react";
import { api, reply } from "@/api/client";
import { instanceQuery } from "@/api/queries";
import { useToast } from "@/ui/Toasts";

const SHELL = "shell";

/** The desktop window announces itself in its first address alone. */
export function rememberShell(): void {
  if (new URLSearchParams(location.search).get(SHELL) === "window") sessionStorage.setItem(SHELL, "window");
}

/**
 * Handles links that ask for a new tab. One to a screen of the app opens in place.
 * The desktop window has no tabs, so there the instance hands the others to the system's browser.
 */
export function useExternalLinks(): void {
  const client = useQueryClient();
  const navigate = useNavigate();
  const toast = useToast();

  async function openOutside(url: string) {
    const { capabilities } = await client.ensureQueryData(instanceQuery);
    if (capabilities.window) await reply(api.POST("/api/desktop/open", { body: { url } }));
    else window.open(url, "_blank", "noreferrer");
  }

  const onClick = useEffectEvent((event: MouseEvent) => {
    const link = event.target instanceof Element && event.target.closest<HTMLAnchorElement>("a[target=_blank]");
    if (!link) return;
    if (link.origin === location.origin && !link.pathname.startsWith("/api/")) {
      event.preventDefault();
      void navigate({ href: link.pathname + link.search + link.hash });
    } else if (sessionStorage.getItem(SHELL) === "window") {
      event.preventDefault();
      openOutside(link.href).catch((error: Error) => toast({ tone: "bad", content: error.message }));
    }
  });

  useEffect(() => {
    // A file dropped beside a drop zone would replace the page, and the window has no back button.
    const refuseFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") && event.preventDefault();
    const listening = new AbortController();
    document.addEventListener("click", onClick, listening);
    document.addEventListener("dragover", refuseFiles, listening);
    document.addEventListener("drop", refuseFiles, listening);
    return () => listening.abort();
  }, []);
}
