import { useCompany } from "./context";
import { useCompanyStatus } from "./useCompanyStatus";

/** Says that a company runs nothing, on each of its screens. */
export function DormantBar() {
  const { status, simulated } = useCompany();
  const setStatus = useCompanyStatus();
  if (status === "active" || simulated) return null;
  return (
    <aside aria-label="Company status" className="border-b border-warn/25 bg-warn-wash px-4 py-2 text-center">
      This company is {status}, so nothing runs.{" "}
      <button
        type="button"
        onClick={() => setStatus.run("active")}
        className="font-medium underline underline-offset-2"
      >
        {status === "archived" ? "Bring it back" : "Resume it"}
      </button>
    </aside>
  );
}
