import { type ErrorComponentProps, Link, Outlet } from "@tanstack/react-router";
import { Compass } from "lucide-react";
import { useRestoreNews } from "@/features/backups/restored";
import { useWindowBridge } from "@/features/desktop/bridge";
import { buttonLook } from "@/ui/Button";
import { Empty, Failure } from "@/ui/states";
import { Toasts } from "@/ui/Toasts";
import { useExternalLinks } from "./externalLinks";

export function Root() {
  return (
    <Toasts>
      <Frame />
    </Toasts>
  );
}

function Frame() {
  useExternalLinks();
  useWindowBridge();
  useRestoreNews();
  return (
    <div className="flex h-dvh flex-col">
      <Outlet />
    </div>
  );
}

export function NotFound() {
  return (
    <Empty
      icon={Compass}
      title="Nothing at this address"
      action={
        <Link to="/" className={buttonLook()}>
          Go to your tasks
        </Link>
      }
    >
      The link may be mistyped, or what it led to may be gone.
    </Empty>
  );
}

export function Crash({ error }: ErrorComponentProps) {
  const cause = error instanceof Error ? error : new Error(String(error));
  return <Failure what="this screen" error={cause} onRetry={() => location.reload()} />;
}
