import { useNavigate, useSearch } from "@tanstack/react-router";
import { BackupsTab } from "@/features/backups/BackupsTab";
import { HealthTab } from "@/features/health/HealthTab";
import { Column, Page } from "@/ui/Page";
import { Tabs } from "@/ui/Tabs";
import { AppTab } from "./AppTab";
import { CompanyTab } from "./CompanyTab";

const TABS = [
  { key: "company", label: "Company", content: <CompanyTab /> },
  { key: "app", label: "App", content: <AppTab /> },
  { key: "backups", label: "Backups", content: <BackupsTab /> },
  { key: "health", label: "Health", content: <HealthTab /> },
];

export function SettingsPage() {
  const { tab } = useSearch({ from: "/$prefix/shell/settings" });
  const navigate = useNavigate({ from: "/$prefix/settings" });
  return (
    <Page title="Settings">
      <Column>
        <Tabs
          label="Kinds of setting"
          tabs={TABS}
          selected={tab}
          onSelect={(key) => navigate({ search: { tab: key }, replace: true })}
        />
      </Column>
    </Page>
  );
}
