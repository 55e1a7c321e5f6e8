import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { exitLook, SetupFrame, SetupScreen } from "@/features/setup/SetupFrame";
import { ChoosePackage } from "./ChoosePackage";
import { ReviewPackage } from "./ReviewPackage";
import type { Previewed } from "./source";

export function ImportPage() {
  const [previewed, setPreviewed] = useState<Previewed>();
  const exit = (
    <Link to="/" className={exitLook}>
      Cancel
    </Link>
  );
  return (
    <SetupScreen>
      {previewed ? (
        <SetupFrame
          title="Check what will be imported"
          lead="Nothing has changed yet. A package can set what agents run on this computer, so import only one that you trust."
          exit={exit}
        >
          <ReviewPackage previewed={previewed} onBack={() => setPreviewed(undefined)} />
        </SetupFrame>
      ) : (
        <SetupFrame
          title="Import a company"
          lead="Choose a package that Paperclip or this app exported. You’ll see what is in it before anything changes."
          exit={exit}
        >
          <ChoosePackage onPreviewed={setPreviewed} />
        </SetupFrame>
      )}
    </SetupScreen>
  );
}
