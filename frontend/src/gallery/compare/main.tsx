import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { ReviewScreen } from "./ReviewScreen";
import { servedFolder } from "./source";
import "../gallery.css";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <main>
      <ReviewScreen source={servedFolder} />
    </main>
  </StrictMode>,
);
