import { Link } from "@tanstack/react-router";
import { PackageOpen } from "lucide-react";
import { buttonLook } from "@/ui/Button";
import { Offer } from "@/ui/Offer";

export function ImportOffer() {
  return (
    <Offer icon={PackageOpen} title="Coming from Paperclip?" detail="Bring your agents, projects and tasks with you.">
      <Link to="/import" className={buttonLook()}>
        Import a company
      </Link>
    </Offer>
  );
}
