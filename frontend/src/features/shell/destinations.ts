import {
  Bot,
  CircleCheckBig,
  Folder,
  History,
  Inbox,
  KeyRound,
  LayoutGrid,
  Network,
  Plug,
  Repeat,
  Server,
  Settings2,
  Target,
  Wallet,
} from "lucide-react";

export const WORK = [
  { label: "Overview", to: "/$prefix/dashboard", icon: LayoutGrid },
  { label: "Inbox", to: "/$prefix/inbox", icon: Inbox },
  { label: "Tasks", to: "/$prefix/issues", icon: CircleCheckBig },
  { label: "Projects", to: "/$prefix/projects", icon: Folder },
  { label: "Goals", to: "/$prefix/goals", icon: Target },
  { label: "Routines", to: "/$prefix/routines", icon: Repeat },
  { label: "Agents", to: "/$prefix/agents", icon: Bot },
  { label: "Org chart", to: "/$prefix/org", icon: Network },
  { label: "Costs", to: "/$prefix/costs", icon: Wallet },
  { label: "Activity", to: "/$prefix/activity", icon: History },
] as const;

export const UPKEEP = [
  { label: "Accounts", to: "/$prefix/accounts", icon: KeyRound },
  { label: "Environments", to: "/$prefix/environments", icon: Server },
  { label: "Plugins", to: "/$prefix/plugins", icon: Plug },
  { label: "Settings", to: "/$prefix/settings", icon: Settings2 },
] as const;
