import { Link } from "@tanstack/react-router";
import { FlaskConical } from "lucide-react";
import type { Company } from "@/api/types";
import { Button, buttonLook } from "@/ui/Button";
import { Offer } from "@/ui/Offer";
import { useStartTrial } from "./useStartTrial";

/** `earlier` is a simulated company that the user has not put away. */
export function TrialOffer({ earlier }: { earlier?: Company }) {
  const start = useStartTrial();
  return (
    <Offer icon={FlaskConical} title="Just looking?" detail="Watch a simulated company at work, free and offline.">
      <Button busy={start.busy} onClick={() => start.run()}>
        Try it without a key
      </Button>
      <Link to="/try-it" className={buttonLook({ variant: "ghost" })}>
        Trial options
      </Link>
      {earlier && (
        <Link
          to="/$prefix/issues"
          params={{ prefix: earlier.issuePrefix }}
          className={buttonLook({ variant: "ghost" })}
        >
          Open the last trial
        </Link>
      )}
    </Offer>
  );
}
