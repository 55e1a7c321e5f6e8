import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState } from "react";
import { api, reply } from "@/api/client";
import { useCompany } from "@/features/company/context";
import { Button, buttonLook } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { FormError } from "@/ui/Form";
import { fileSize, isolated } from "@/ui/format";
import { Section } from "@/ui/Page";
import { inWords, LeftOut } from "./contents";

export function ExportSection() {
  const [open, setOpen] = useState(false);
  return (
    <Section title="Export">
      <div className="card flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 py-3">
        <p className="min-w-48 flex-1 text-soft">
          Save this company as a package that Paperclip and this app can import. Keys and secrets stay here.
        </p>
        <Button onClick={() => setOpen(true)}>Export company…</Button>
      </div>
      {open && <ExportDialog onClose={() => setOpen(false)} />}
    </Section>
  );
}

const PARTS = [
  { part: "projects", label: "Goals and projects" },
  { part: "issues", label: "Tasks and routines" },
  { part: "attachments", label: "Tasks’ attachments" },
] as const;

function ExportDialog({ onClose }: { onClose: () => void }) {
  const company = useCompany();
  const [chosen, setChosen] = useState({ projects: true, issues: true, attachments: true });
  const query = { ...chosen, attachments: chosen.issues && chosen.attachments };
  const summary = useQuery({
    // Its topic is not one that live events refresh, since a summary costs as much as the export.
    queryKey: ["export", company.id, query],
    queryFn: () =>
      reply(
        api.GET("/api/companies/{companyId}/export/summary", { params: { path: { companyId: company.id }, query } }),
      ),
    gcTime: 0,
  });
  const search = new URLSearchParams(PARTS.map(({ part }) => [part, String(query[part])]));
  return (
    <Dialog title={`Export ${isolated(company.name)}`} onClose={onClose} frame="medium">
      <div className="space-y-4">
        <fieldset className="space-y-2">
          <legend className="text-soft">Agents and their instructions are always included.</legend>
          {PARTS.map(({ part, label }) => (
            <label key={part} className="flex w-fit items-center gap-2.5 has-disabled:text-muted">
              <input
                type="checkbox"
                checked={query[part]}
                disabled={part === "attachments" && !chosen.issues}
                onChange={({ target }) => setChosen({ ...chosen, [part]: target.checked })}
                className="size-4"
              />
              {label}
            </label>
          ))}
        </fieldset>
        <FormError error={summary.error} />
        {!summary.error && (
          <p role="status" className="rounded-md bg-sunken px-3 py-2">
            {summary.data ? `${inWords(summary.data.counts)}: ${fileSize(summary.data.byteSize)}.` : "Adding it up…"}
          </p>
        )}
        {summary.data && summary.data.warnings.length > 0 && (
          <div className="space-y-2">
            <h3 className="font-medium">Left out</h3>
            <LeftOut sentences={summary.data.warnings} />
          </div>
        )}
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Close</Button>
          {summary.data ? (
            <a
              href={`/api/companies/${company.id}/export/zip?${search}`}
              target="_blank"
              rel="noreferrer"
              className={buttonLook({ variant: "primary" })}
            >
              <Download /> Download zip
            </a>
          ) : (
            <Button variant="primary" icon={Download} disabled>
              Download zip
            </Button>
          )}
        </div>
      </div>
    </Dialog>
  );
}
