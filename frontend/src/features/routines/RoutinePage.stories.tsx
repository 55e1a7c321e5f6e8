import { stopped } from "@/features/costs/costs.fixtures";
import { expect, failing, idOf, loading, type Meta, type StoryObj, staff } from "@/gallery";
import { crowdedHistory, crowdedRoutine, history, preview, routines, webhook } from "./routines.fixtures";

export default {
  title: "Routines/Routine",
  parameters: {
    address: "/ACME/routines/triage",
    api: {
      ...preview,
      "GET /api/companies/{companyId}/routines": () => routines,
      "GET /api/routines/{id}/runs": () => history,
    },
  },
} satisfies Meta;

export const Typical: StoryObj = {};

export const Loading: StoryObj = { parameters: { api: loading } };

export const Failed: StoryObj = { parameters: { api: failing } };

export const CrowdedNarrow: StoryObj = {
  parameters: {
    viewport: "phone",
    api: {
      "GET /api/companies/{companyId}/routines": () => [crowdedRoutine],
      "GET /api/routines/{id}/runs": () => crowdedHistory,
    },
  },
};

export const HeldUpByABudget: StoryObj = {
  parameters: {
    world: stopped,
    api: {
      "GET /api/companies/{companyId}/routines": () =>
        routines.map((routine) => ({ ...routine, assigneeAgentId: staff.ada.id, obstacle: "Ada is paused." })),
    },
  },
  play: async ({ canvas }) => {
    expect(await canvas.findByRole("button", { name: /^Raise/ })).toBeVisible();
  },
};

export const Editing: StoryObj = { parameters: { address: "/ACME/routines/triage?tab=edit" } };

export const New: StoryObj = {
  parameters: { address: "/ACME/new-routine", viewport: { width: 1200, height: 1050 } },
  play: async ({ canvas, userEvent }) => {
    expect(canvas.getByLabelText("Title")).toHaveFocus();
    await userEvent.selectOptions(canvas.getByLabelText("Repeats"), "Every week");
    expect(await canvas.findByText("Every Monday at 09:00")).toBeVisible();
  },
};

export const WebhookAdded: StoryObj = {
  parameters: {
    api: {
      "POST /api/routines/{id}/triggers": () => ({
        trigger: webhook("new"),
        revision: { id: idOf("revision"), revisionNumber: 2 },
        secretMaterial: {
          webhookUrl: "http://127.0.0.1:3100/api/routine-triggers/public/q7mzk2vd4xw6hb3ty5nr7cje2a/fire",
          webhookSecret: "madeupforthisstory2345madeupforthisstory67madeup2345",
        },
      }),
    },
  },
  play: async ({ canvas, screen, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Add" }));
    await userEvent.click(screen.getByRole("menuitem", { name: "Webhook…" }));
    await userEvent.click(await screen.findByRole("button", { name: "Add webhook" }));
    expect(await screen.findByText(/won’t be shown again/)).toBeVisible();
  },
};
