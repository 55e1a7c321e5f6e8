import { expect, type Meta, type StoryObj } from "@/gallery";
import { ReviewScreen } from "./ReviewScreen";
import type { Review, Verdict } from "./report";
import { added, change, inMemory, removed, review, taller } from "./review.fixtures";
import type { Source } from "./source";

export default { title: "Gallery/Visual review", parameters: { layout: "fullscreen" } } satisfies Meta;

function showing(comparison: Review, faults?: Partial<Source>) {
  const source = { ...inMemory(comparison), ...faults };
  return () => <ReviewScreen source={source} />;
}

const verdict = (decision: Verdict["decision"], note = ""): Verdict => ({ decision, note, fingerprint: "" });

const underWay = review([
  change("Accounts/Account list", "Typical", { verdict: verdict("accepted") }),
  change("Accounts/Account list", "Needs attention", { verdict: verdict("rejected", "The warning is too pale.") }),
  change("Connections/Card", "New connection"),
  change("Connections/Card", "Signing in", added),
  change("Connections/Card", "Pasting a token", removed),
  change("Tasks/Task page", "Waiting", taller),
]);

export const SideBySide: StoryObj = { render: showing(underWay) };

export const Slider: StoryObj = {
  render: showing(underWay),
  play: async ({ canvas, userEvent }) => {
    await userEvent.keyboard(`2${"{ArrowLeft}".repeat(6)}`);
    expect(canvas.getByRole("slider")).toHaveAttribute("aria-valuenow", "20");
  },
};

export const Differences: StoryObj = {
  render: showing(underWay),
  play: async ({ canvas, userEvent }) => {
    await userEvent.keyboard("3");
    await canvas.findByRole("img", { name: "The pixels that differ" });
  },
};

export const Resized: StoryObj = { render: showing(review([change("Tasks/Task page", "Waiting", taller)])) };

export const Removed: StoryObj = { render: showing(review([change("Connections/Card", "Pasting a token", removed)])) };

export const AddedAndFailing: StoryObj = {
  render: showing(
    review([
      change("Connections/Card", "Signing in", {
        ...added,
        afterFailure: "No fixture answers POST /api/companies/acme/sign-ins.",
        outdated: verdict("rejected", "The code is hard to read."),
      }),
    ]),
  ),
};

export const AllReviewed: StoryObj = {
  render: showing(review(underWay.changes.slice(0, 3))),
  play: async ({ canvas, userEvent }) => {
    await userEvent.keyboard("rKeep the button blue.{Enter}");
    await canvas.findByText("All reviewed");
  },
};

export const NotSaved: StoryObj = {
  render: showing(underWay, {
    decide: () =>
      Promise.reject(new Error("The verdict could not be saved in build/fixtures: no space left on device.")),
  }),
  play: async ({ canvas, userEvent }) => {
    await userEvent.keyboard("rKeep the button blue.{Enter}");
    await canvas.findByRole("alert");
    expect(canvas.getByRole("textbox", { name: "Note" })).toHaveValue("Keep the button blue.");
  },
};

const LONG = "A name so long that it cannot possibly fit in the list, nor in the bar above the captures, at any width";
const NAMES = [LONG, "接続カードの確認とサインインの手順", "بطاقة الاتصال بالحساب", "Проверка подключения"];

const many = review(
  Array.from({ length: 32 }, (_, index) =>
    change(`${NAMES[Math.floor(index / 8)]}/${LONG}`, `${NAMES[index % 4]} ${index + 1}`, {
      verdict: index % 3 === 1 ? verdict("rejected", LONG) : undefined,
    }),
  ),
  { base: { ref: "origin/a-branch-whose-name-describes-everything-that-was-done-on-it", commit: "4f1c9a2" } },
);

export const Crowded: StoryObj = { render: showing(many) };

export const Narrow: StoryObj = { render: showing(underWay), parameters: { viewport: "phone" } };

export const Loading: StoryObj = { render: showing(underWay, { load: () => new Promise(() => {}) }) };

export const NoDifferences: StoryObj = { render: showing(review([])) };

export const Failed: StoryObj = {
  render: showing(underWay, {
    load: () => Promise.reject(new Error("build/fixtures is not a comparison: it has no report.json.")),
  }),
};
