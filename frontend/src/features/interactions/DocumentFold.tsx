import { useQuery } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import { api, reply } from "@/api/client";
import { Clipped } from "@/ui/Clipped";
import { Fold } from "@/ui/Fold";
import { capitalised } from "@/ui/format";
import { Markdown } from "@/ui/Markdown";
import { Loaded } from "@/ui/states";

interface Props {
  issueId: string;
  documentKey: string;
  title?: string | null;
}

/** One of a task's documents, loaded when it is unfolded. */
export function DocumentFold({ title, ...which }: Props) {
  return (
    <Fold
      className="card p-1"
      summary={
        <>
          <FileText className="text-muted" />
          <Clipped className="font-medium">{title || capitalised(which.documentKey.replaceAll("-", " "))}</Clipped>
        </>
      }
    >
      <div className="px-2.5 py-2">
        <Body {...which} />
      </div>
    </Fold>
  );
}

function Body({ issueId: id, documentKey: key }: Props) {
  const query = useQuery({
    queryKey: ["tasks", id, "document", key],
    queryFn: () => reply(api.GET("/api/issues/{id}/documents/{key}", { params: { path: { id, key } } })),
  });
  return (
    <Loaded query={query} what="the document">
      {({ body }) => <Markdown text={body} small />}
    </Loaded>
  );
}
