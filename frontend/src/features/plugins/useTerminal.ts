import { useEffect, useRef, useState } from "react";
import { isRecord, textOf } from "@/api/client";

const KEPT_CHARACTERS = 100_000;

export interface Terminal {
  output: string;
  /** How it ended, once it has. */
  ending?: { ok: boolean; words: string };
  type: (line: string) => void;
  stop: () => void;
}

function endingOf(message: unknown): Terminal["ending"] {
  const error = textOf(message, "error");
  if (error) return { ok: false, words: error };
  if (!isRecord(message) || !message.exited) return undefined;
  if (message.exitCode === 0) return { ok: true, words: "The sign-in finished." };
  if (typeof message.exitCode !== "number") return { ok: false, words: "The sign-in was stopped." };
  return { ok: false, words: `The sign-in failed, with exit code ${message.exitCode}.` };
}

/** Holds a login terminal open while it is on screen. Its output may hold a token, so it is in no cache. */
export function useTerminal(path: string): Terminal {
  const [output, setOutput] = useState("");
  const [ending, setEnding] = useState<Terminal["ending"]>();
  const socket = useRef<WebSocket>(undefined);

  useEffect(() => {
    const opened = new WebSocket(location.origin.replace(/^http/, "ws") + path);
    socket.current = opened;
    opened.onmessage = ({ data }) => {
      const message: unknown = JSON.parse(data);
      setOutput((before) => (before + (textOf(message, "output") ?? "")).slice(-KEPT_CHARACTERS));
      setEnding((before) => before ?? endingOf(message));
    };
    opened.onclose = () => setEnding((before) => before ?? { ok: false, words: "The terminal was closed." });
    return () => {
      opened.onmessage = null;
      opened.onclose = null;
      opened.close();
    };
  }, [path]);

  function send(message: object) {
    const current = socket.current;
    const write = () => current?.send(JSON.stringify(message));
    if (current?.readyState === WebSocket.CONNECTING) current.addEventListener("open", write);
    else write();
  }

  return { output, ending, type: (line) => send({ input: `${line}\r` }), stop: () => send({ stop: true }) };
}
