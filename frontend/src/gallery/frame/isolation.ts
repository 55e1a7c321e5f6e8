import type { LiveEvent } from "@/api/live";
import type { Backstage } from "../fixtures/replies";
import { fail } from "./status";

function replace(owner: object, name: string, value: unknown): void {
  Object.defineProperty(owner, name, { value, configurable: true, writable: true });
}

function refuse(request: string): never {
  const error = new Error(`No fixture answers ${request}.`);
  fail(error);
  throw error;
}

function memoryStorage(): Storage {
  const items = new Map<string, string>();
  return {
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()][index] ?? null,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, String(value)),
    removeItem: (key) => void items.delete(key),
    clear: () => items.clear(),
  };
}

const sockets = new Set<LiveSocket>();
let connected = true;

/** As much of a WebSocket as the company's live connection uses. */
class LiveSocket {
  onopen?: () => void;
  onclose?: (() => void) | null;
  onmessage?: (message: { data: string }) => void;

  constructor(url: string | URL) {
    if (!/\/api(\/companies\/[^/]+)?\/events\/ws\?/.test(String(url))) refuse(`the WebSocket ${url}`);
    sockets.add(this);
    setTimeout(() => (connected ? sockets.has(this) && this.onopen?.() : this.close()));
  }

  close(): void {
    if (sockets.delete(this)) this.onclose?.();
  }
}

export const live: Omit<Backstage, "world"> = {
  emit(event: LiveEvent) {
    for (const socket of sockets) socket.onmessage?.({ data: JSON.stringify(event) });
  },
  disconnect() {
    connected = false;
    for (const socket of sockets) socket.close();
  },
};

/** Sends every fetch to `answer`. */
export function routeFetch(answer: (request: Request) => Promise<Response>): void {
  replace(window, "fetch", (input: RequestInfo | URL, init?: RequestInit) => answer(new Request(input, init)));
}

/** Cuts the page off from the network, from the app's storage, and from other pages. */
export function isolate(): void {
  routeFetch(async ({ method, url }) => refuse(`${method} ${url}`));
  replace(window, "WebSocket", LiveSocket);
  replace(XMLHttpRequest.prototype, "open", (method: string, url: string) => refuse(`${method} ${url}`));
  replace(navigator, "sendBeacon", (url: string) => refuse(`POST ${url}`));
  replace(window, "localStorage", memoryStorage());
  replace(window, "sessionStorage", memoryStorage());
  replace(window, "open", () => null);
  // These run after the app's own handlers, and stop only what the browser would do next.
  for (const type of ["click", "auxclick"]) {
    addEventListener(type, (event) => {
      if (event.target instanceof Element && event.target.closest("a[href]")) event.preventDefault();
    });
  }
  addEventListener("submit", (event) => event.preventDefault());
}
