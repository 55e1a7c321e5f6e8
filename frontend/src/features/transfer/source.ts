import { api, byId, reply } from "@/api/client";
import type { components } from "@/api/schema";

export type Preview = components["schemas"]["ImportPreview"];
export type Counts = components["schemas"]["RecordCounts"];
type Request = components["schemas"]["ImportRequest"];

/** Where the instance finds a package: at a path, or in a zip archive that it was sent. */
export type Source = { path: string } | { uploadId: string };

export interface Previewed {
  source: Source;
  preview: Preview;
}

async function upload(file: File): Promise<Source> {
  if (file.size === 0) throw new Error(`${file.name} is empty.`);
  const body = { totalBytes: file.size, partSizeBytes: file.size };
  const { transferId: id } = await reply(api.POST("/api/companies/import/transfers", { body }));
  await reply(
    api.PUT("/api/companies/import/transfers/{id}/parts/{index}", {
      params: { path: { id, index: 0 } },
      headers: { "Content-Type": "application/octet-stream" },
      body: file.name,
      bodySerializer: () => file,
    }),
  );
  return { uploadId: id };
}

/** Asks what importing a zip archive, or whatever is at a path, would do. */
export async function previewOf(chosen: File | string): Promise<Previewed> {
  const source = typeof chosen === "string" ? { path: chosen } : await upload(chosen);
  const preview = await reply(
    "path" in source
      ? api.POST("/api/companies/import/preview", { body: { source: { type: "path", ...source } } })
      : api.POST("/api/companies/import/transfers/{id}/preview", { ...byId(source.uploadId), body: {} }),
  );
  return { source, preview };
}

/** Imports exactly what was previewed. */
export function importPackage({ source, preview }: Previewed, choices: Request) {
  const body = { ...choices, digest: preview.digest };
  return reply(
    "path" in source
      ? api.POST("/api/companies/import", { body: { ...body, source: { type: "path", ...source } } })
      : api.POST("/api/companies/import/transfers/{id}/apply", { ...byId(source.uploadId), body }),
  );
}
