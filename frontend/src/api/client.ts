import createClient from "openapi-fetch";
import type { paths } from "./schema";

type Transport = (request: Request) => Promise<Response>;

let transport: Transport = (request) => fetch(request);

/** Replaces the network, for unit tests. */
export function setTransport(next: Transport): void {
  transport = next;
}

/** A refusal or a failure, with a message that can be shown as it is. */
export class ApiError extends Error {
  /** The HTTP status, or 0 when there was no reply. */
  readonly status: number;
  /** The API's name for a refusal that a screen can act on. */
  readonly code?: string;
  /** What came with the code. */
  readonly details?: unknown;

  constructor(message: string, status: number, code?: string, details?: unknown) {
    super(message);
    this.code = code;
    this.details = details;
    this.status = status;
  }
}

async function send(request: Request): Promise<Response> {
  try {
    return await transport(request);
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw cause;
    throw new ApiError("Paperclip Desktop isn’t answering. Check that it is still running.", 0);
  }
}

export const api = createClient<paths>({
  baseUrl: location.origin,
  fetch: send,
  querySerializer: { array: { style: "form", explode: false } },
});

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** One text field of an open-ended record, if it is there. */
export function textOf(record: unknown, field: string): string | undefined {
  const value = isRecord(record) ? record[field] : undefined;
  return typeof value === "string" && value !== "" ? value : undefined;
}

function explain(body: unknown, status: number): string {
  const details = isRecord(body) && Array.isArray(body.details) ? body.details : [];
  const reasons = details.filter(isRecord).map(({ path, message }) => {
    return Array.isArray(path) && path.length > 0 ? `${path.at(-1)}: ${message}` : message;
  });
  if (reasons.length > 0) return `That wasn’t accepted (${reasons.join("; ")}).`;
  return textOf(body, "error") ?? `Paperclip Desktop gave an unexpected reply (HTTP ${status}).`;
}

/** The body of a successful reply. Any other outcome throws an ApiError. */
export async function reply<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call;
  if (response.ok) return data as T;
  const details = isRecord(error) ? error.details : undefined;
  throw new ApiError(explain(error, response.status), response.status, textOf(error, "code"), details);
}

/** The refusal, if it is the one with this code. */
export function refusalWith(code: string, error: unknown): ApiError | undefined {
  return error instanceof ApiError && error.code === code ? error : undefined;
}

export function byId(id: string) {
  return { params: { path: { id } } };
}

export function inCompany(companyId: string) {
  return { params: { path: { companyId } } };
}
