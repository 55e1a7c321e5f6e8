import { useEffect, useState } from "react";
import { useDebounced } from "@/ui/useDebounced";
import type { Theme } from "../report";

export const WIDTHS = ["phone", "tablet", "desktop", "fill"] as const;
export const LOOKS = ["light", "dark", "both"] as const;

export type Width = (typeof WIDTHS)[number];
export type Look = (typeof LOOKS)[number];

/** All that the gallery's address holds. What is left out is the story's own, or the system's. */
export interface Place {
  id?: string;
  viewport?: Width;
  theme?: Look;
  args?: string;
}

function readPlace(): Place {
  const query = new URLSearchParams(location.search);
  return {
    id: query.get("id") ?? undefined,
    viewport: WIDTHS.find((width) => width === query.get("viewport")),
    theme: LOOKS.find((look) => look === query.get("theme")),
    args: query.get("args") ?? undefined,
  };
}

function queryOf(fields: Record<string, string | undefined>): URLSearchParams {
  return new URLSearchParams(Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

export function linkTo(place: Place): string {
  return `${location.origin}/gallery/?${queryOf({ ...place })}`;
}

export function frameAddress(id: string, theme: Theme, args: string | undefined): string {
  return `/gallery/iframe.html?${queryOf({ id, viewMode: "story", theme, args })}`;
}

/** The place, kept in the address. It adds nothing to the history, so Back leaves the gallery. */
export function usePlace(): [Place, (change: Place) => void] {
  const [place, setPlace] = useState(readPlace);
  // WebKit refuses to change the address as fast as a held key repeats.
  const settled = useDebounced(place);
  useEffect(() => history.replaceState(null, "", linkTo(settled)), [settled]);
  return [place, (change) => setPlace((last) => ({ ...last, ...change }))];
}

/** The screen of the app from which the gallery was opened, if it was. */
export function wayBack(): string | undefined {
  const from = document.referrer ? new URL(document.referrer) : undefined;
  return from?.origin === location.origin && !from.pathname.startsWith("/gallery") ? from.href : undefined;
}
