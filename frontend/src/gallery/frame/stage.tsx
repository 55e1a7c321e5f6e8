import { QueryClientProvider } from "@tanstack/react-query";
import { createMemoryHistory, createRootRoute, createRouter, RouterProvider } from "@tanstack/react-router";
import type { ComponentType, ReactNode } from "react";
import { createQueryClient } from "@/api/cache";
import { useLiveEvents } from "@/api/live";
import type { Company } from "@/api/types";
import { CompanyContext } from "@/features/company/context";
import { createAppRouter } from "@/router";
import { Toasts } from "@/ui/Toasts";
import type { Args, StoryContext } from "../csf";
import type { Story } from "./compose";

const historyAt = (address: string) => createMemoryHistory({ initialEntries: [address] });

function decorate(Subject: ComponentType, { decorators }: Story, context: StoryContext<Args>): ComponentType {
  return decorators.reduce<ComponentType>((Inner, decorator) => () => decorator(Inner, context), Subject);
}

function InCompany({ company, children }: { company: Company; children: ReactNode }) {
  useLiveEvents(company.id);
  return <CompanyContext value={company}>{children}</CompanyContext>;
}

function wholeApp(address: string, story: Story, context: StoryContext<Args>): ReactNode {
  const router = createAppRouter(historyAt(address));
  const App = decorate(() => <RouterProvider router={router} />, story, context);
  return <App />;
}

/** A component with what the app would put around it: a router for its links, toasts, and a company. */
function onePart(story: Story, context: StoryContext<Args>): ReactNode {
  const { component: Component, render = Component && ((args) => <Component {...args} />) } = story;
  if (!render) throw new Error("A story needs a component, a render function or an address.");
  const Part = decorate(() => render(context.args, context), story, context);
  const [company] = context.world.companies;
  const page = (
    <main className="flex h-dvh flex-col overflow-y-auto bg-surface">
      {story.parameters.layout === "fullscreen" ? (
        <Part />
      ) : (
        <div className="mx-auto w-full max-w-3xl p-4 sm:p-8">
          <Part />
        </div>
      )}
    </main>
  );
  const routeTree = createRootRoute({
    component: () => <Toasts>{company ? <InCompany company={company}>{page}</InCompany> : page}</Toasts>,
  });
  return <RouterProvider router={createRouter({ routeTree, history: historyAt("/") })} />;
}

/** Everything that a story renders. */
export function stage(story: Story, context: StoryContext<Args>): ReactNode {
  const { address } = story.parameters;
  return (
    <QueryClientProvider client={createQueryClient()}>
      {address ? wholeApp(address, story, context) : onePart(story, context)}
    </QueryClientProvider>
  );
}
