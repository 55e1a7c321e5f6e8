import { type QueryClient, queryOptions } from "@tanstack/react-query";
import { ApiError, api, reply } from "./client";
import type { TranscriptEntry } from "./types";

const TRANSCRIPT_PAGE = 1000;
const LOG_PAGE_BYTES = 256 * 1024;
/** A full page can fall this short, because the server cuts neither a character nor its note of a dropped middle. */
const PAGE_SLACK_BYTES = 256;

function lastSeq(entries: TranscriptEntry[]): number {
  return entries.at(-1)?.seq ?? 0;
}

/** A transcript only grows, so loading it again asks only for what follows the last entry held. */
export const transcriptQuery = (runId: string) =>
  queryOptions({
    queryKey: ["transcript", runId],
    structuralSharing: false,
    queryFn: async ({ client, queryKey }): Promise<TranscriptEntry[]> => {
      const held = () => client.getQueryData<TranscriptEntry[]>(queryKey) ?? [];
      let entries = held();
      for (;;) {
        const query = { afterSeq: lastSeq(entries), limit: TRANSCRIPT_PAGE };
        const page = await reply(
          api.GET("/api/heartbeat-runs/{id}/transcript", { params: { path: { id: runId }, query } }),
        );
        entries = entries.concat(page);
        if (page.length < TRANSCRIPT_PAGE) return entries.concat(held().filter(({ seq }) => seq > lastSeq(entries)));
      }
    },
  });

/** Adds a live entry to its transcript. Returns false if earlier entries are missing, so that it must be loaded. */
export function appendEntry(client: QueryClient, runId: string, entry: TranscriptEntry): boolean {
  const { queryKey } = transcriptQuery(runId);
  const entries = client.getQueryData(queryKey);
  if (!entries || entry.seq > lastSeq(entries) + 1) return false;
  if (entry.seq > lastSeq(entries)) client.setQueryData(queryKey, [...entries, entry]);
  return true;
}

export interface LogPage {
  content: string;
  /** Where the next page starts, if this one is full. */
  next?: number;
}

/** One page of a run's raw log. A full page never changes again. */
export const logQuery = (runId: string, offset: number) =>
  queryOptions({
    queryKey: ["log", runId, offset],
    gcTime: 0,
    queryFn: async (): Promise<LogPage> => {
      try {
        const params = { path: { id: runId }, query: { offset, limitBytes: LOG_PAGE_BYTES } };
        const { content, nextOffset } = await reply(api.GET("/api/heartbeat-runs/{id}/log", { params }));
        const full = !!nextOffset && nextOffset - offset > LOG_PAGE_BYTES - PAGE_SLACK_BYTES;
        return { content, next: full ? nextOffset : undefined };
      } catch (error) {
        // A run that has printed nothing has no log yet.
        if (error instanceof ApiError && error.status === 404) return { content: "" };
        throw error;
      }
    },
    staleTime: ({ state }) => (state.data?.next ? "static" : Number.POSITIVE_INFINITY),
  });
