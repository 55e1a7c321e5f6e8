// The bare React page that `make bench` holds the app's window against. It is no part of the app.
import { createRoot } from "react-dom/client";

createRoot(document.getElementById("root") as HTMLElement).render(<h1>A bare React page</h1>);
