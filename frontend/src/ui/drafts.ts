import { useRef, useState } from "react";

const PROVIDER_KEY = /\bsk-[\w-]{20,}/g;

function withoutKeys(_name: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(PROVIDER_KEY, "") : value;
}

function read<T extends object>(key: string): Partial<T> {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "{}") ?? {};
  } catch {
    return {};
  }
}

function write(key: string, edits: object): void {
  try {
    if (Object.keys(edits).length === 0) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(edits, withoutKeys));
  } catch {
    // With storage full or forbidden, the draft still lives as long as the page.
  }
}

/** Fills in a draft for a form that is not on screen yet. */
export function leaveDraft(name: string, edits: object): void {
  write(`draft:${name}`, edits);
}

export interface Draft<T> {
  value: T;
  /** Whether the user has touched any field since the draft was last cleared. */
  edited: boolean;
  change: (edits: Partial<T>) => void;
  clear: () => void;
}

/**
 * Form state that survives a reload. Only touched fields are kept, so the others follow `base` as it changes.
 * Anything shaped like a provider key is left out of storage. Remount the component when `name` changes.
 */
export function useDraft<T extends object>(name: string, base: T): Draft<T> {
  const key = `draft:${name}`;
  const [edits, setEdits] = useState(() => read<T>(key));
  const latest = useRef(edits);
  const store = (next: Partial<T>) => {
    latest.current = next;
    write(key, next);
    setEdits(next);
  };
  return {
    value: { ...base, ...edits },
    edited: Object.keys(edits).length > 0,
    change: (more) => store({ ...latest.current, ...more }),
    clear: () => store({}),
  };
}
