import { entries } from "virtual:stories";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Toasts } from "@/ui/Toasts";
import { Gallery } from "./Gallery";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Toasts>
      <Gallery stories={Object.values(entries)} />
    </Toasts>
  </StrictMode>,
);
