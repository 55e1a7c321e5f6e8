import { textOf } from "@/api/client";
import type { Image, Review, Verdict } from "./report";

/** Where a comparison comes from, and where its verdicts go. */
export interface Source {
  load: () => Promise<Review>;
  /** Resolves with the review as it is once the verdict is saved. */
  decide: (storyId: string, verdict: Verdict) => Promise<Review>;
  address: (image: Image) => string;
}

async function call(route: string, init?: RequestInit): Promise<Review> {
  const response = await fetch(`/review/${route}`, init).catch(() => {
    throw new Error("The review isn’t answering. Open it with “paperclip-desktop gallery --compare” and its folder.");
  });
  const body = await response.json();
  if (!response.ok)
    throw new Error(textOf(body, "error") ?? `The review gave an unexpected reply (HTTP ${response.status}).`);
  return body;
}

export const servedFolder: Source = {
  load: () => call("report"),
  decide: (storyId, verdict) =>
    call(`verdicts/${encodeURIComponent(storyId)}`, {
      method: "PUT",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(verdict),
    }),
  address: (image) => `/review/${image.file}`,
};
