export interface PatchRow {
  kind: "added" | "removed" | "same" | "remark";
  /** The line's number in the new file, or in the old one if it was removed. */
  number?: number;
  text: string;
}

/** Reads the hunks of a unified diff. The gap between two hunks is a remark. */
export function readPatch(patch: string): PatchRow[] {
  const rows: PatchRow[] = [];
  let [before, after] = [1, 1];
  for (const line of patch ? patch.replace(/\r?\n$/, "").split(/\r?\n/) : []) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    const text = line.slice(1);
    if (hunk) {
      [before, after] = [Number(hunk[1]), Number(hunk[2])];
      if (rows.length > 0) rows.push({ kind: "remark", text: "⋯" });
    } else if (line.startsWith("\\")) {
      rows.push({ kind: "remark", text: text.trim() });
    } else if (line.startsWith("+")) {
      rows.push({ kind: "added", number: after++, text });
    } else if (line.startsWith("-")) {
      rows.push({ kind: "removed", number: before++, text });
    } else {
      before++;
      rows.push({ kind: "same", number: after++, text });
    }
  }
  return rows;
}
