import { Link2 } from "lucide-react";
import { IconButton } from "@/ui/Button";
import { useToast } from "@/ui/Toasts";
import { inWindow } from "./window";

/** In the window the link opens the app, whatever its port. In a browser it is the page's own address. */
export function CopyLink({ identifier }: { identifier: string }) {
  const toast = useToast();
  function copy() {
    const link = inWindow() ? `paperclip-desktop://task/${identifier}` : location.origin + location.pathname;
    navigator.clipboard.writeText(link).then(
      () => toast({ tone: "good", content: `Copied the link to ${identifier}.` }),
      () => toast({ tone: "bad", content: `The clipboard is out of reach. The link is ${link}` }),
    );
  }
  return <IconButton icon={Link2} label="Copy link" onClick={copy} />;
}
