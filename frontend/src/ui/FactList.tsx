/** Labelled texts, one to a line. */
export function FactList({ facts }: { facts: Record<string, string | undefined> }) {
  return (
    <dl className="card divide-y">
      {Object.entries(facts).map(([label, value]) => (
        <div key={label} className="flex gap-4 px-4 py-2.5">
          <dt className="w-24 shrink-0 text-muted">{label}</dt>
          <dd className="wrap-anywhere">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
