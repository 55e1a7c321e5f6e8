import { queryOptions } from "@tanstack/react-query";
import { ApiError, api, reply } from "./client";
import type { TranscriptEntry } from "./types";

const HELD_ENTRIES = 2000;
const HELD_CHARACTERS = 4_000_000;
const LOG_PAGE_BYTES = 256 * 1024;
/** A full page can fall this short, because the server cuts neither a character nor its note of a dropped middle. */
const PAGE_SLACK_BYTES = 256;

function lastSeq(entries: TranscriptEntry[]): number {
  return entries.at(-1)?.seq ?? 0;
}

/** The last entries of a stretch of a transcript. The server bounds how many, and their size. */
export function readTranscript(id: string, query: { afterSeq?: number; beforeSeq?: number }) {
  return reply(api.GET("/api/heartbeat-runs/{id}/transcript/end", { params: { path: { id }, query } }));
}

/** One run of entries from two, or undefined if some lie between them. */
export function joined(earlier: TranscriptEntry[], later: TranscriptEntry[]): TranscriptEntry[] | undefined {
  const last = lastSeq(earlier);
  return (later[0]?.seq ?? 0) > last + 1 ? undefined : earlier.concat(later.filter(({ seq }) => seq > last));
}

function trimmed(entries: TranscriptEntry[]): TranscriptEntry[] {
  let length = 0;
  const lastDropped = entries.findLastIndex(({ text = "", tool }, index) => {
    length += text.length + (tool?.input?.length ?? 0) + (tool?.output?.length ?? 0);
    return length > HELD_CHARACTERS || entries.length - index > HELD_ENTRIES;
  });
  return entries.slice(lastDropped + 1);
}

/** The end of a transcript, however long it is. Loading it again asks only for what follows the last entry held. */
export const transcriptQuery = (runId: string) =>
  queryOptions({
    queryKey: ["transcript", runId],
    structuralSharing: false,
    queryFn: async ({ client, queryKey }): Promise<TranscriptEntry[]> => {
      const held = client.getQueryData<TranscriptEntry[]>(queryKey) ?? [];
      const news = await readTranscript(runId, { afterSeq: lastSeq(held) });
      return trimmed(joined(held, news) ?? news);
    },
  });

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
