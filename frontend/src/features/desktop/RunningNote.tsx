import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { usePrefix } from "@/features/company/context";
import { desktopQuery } from "./queries";

/** Says that routines need the app, and how to have it running. */
export function RunningNote() {
  const params = usePrefix();
  const { data: desktop } = useQuery(desktopQuery);
  return (
    <p className="text-center text-muted">
      Routines fire only while Paperclip Desktop is running. {desktop?.startsAtLogin && "It starts when you log in."}
      {desktop?.window && !desktop.startsAtLogin && (
        <Link to="/$prefix/settings" params={params} search={{ tab: "app" }} className="link whitespace-nowrap">
          Start it at login
        </Link>
      )}
    </p>
  );
}
