import { useQueries } from "@tanstack/react-query";
import { useState } from "react";
import { logQuery } from "@/api/runOutput";
import { Button } from "@/ui/Button";
import { Output } from "@/ui/Output";
import { Failure, Loading } from "@/ui/states";
import { logText } from "./logText";

export function RawLog({ runId }: { runId: string }) {
  const [offsets, setOffsets] = useState([0]);
  const pages = useQueries({ queries: offsets.map((offset) => logQuery(runId, offset)) });
  const last = pages.at(-1);
  if (last?.error) return <Failure what="the log" error={last.error} onRetry={() => last.refetch()} />;
  if (pages[0]?.isPending) return <Loading />;
  const next = last?.data?.next;
  const text = logText(pages.map((page) => page.data?.content ?? "").join(""));
  return (
    <div className="space-y-2">
      <Output label="Raw log" tall>
        {text || (next ? "" : "Nothing has been printed.")}
      </Output>
      {next && (
        <Button size="small" onClick={() => setOffsets([...offsets, next])}>
          Show more of the log
        </Button>
      )}
    </div>
  );
}
