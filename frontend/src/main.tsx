import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createQueryClient } from "./api/cache";
import { rememberShell } from "./features/desktop/window";
import { takeFirstReads } from "./firstReads";
import { createAppRouter } from "./router";
import "./app.css";

rememberShell();
const client = createQueryClient();
takeFirstReads(client);

const router = createAppRouter();

// With its screen loaded first, the page is rendered once and in one piece.
void router.load().then(() =>
  createRoot(document.getElementById("root") as HTMLElement).render(
    <StrictMode>
      <QueryClientProvider client={client}>
        <RouterProvider router={router} />
      </QueryClientProvider>
    </StrictMode>,
  ),
);
