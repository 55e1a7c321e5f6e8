import { call, OWN_TASK, post } from "../support/agent";
import { auditNarrow } from "../support/audit";
import { expect, test } from "../support/fixtures";
import { button } from "../support/screens";

const question = {
  kind: "ask_user_questions",
  payload: {
    questions: [
      {
        id: "size",
        prompt: "Which paper size?",
        required: true,
        options: ["A3", "A4"].map((label) => ({ id: label, label })),
      },
    ],
  },
};
const purchase = { type: "request_board_approval", payload: { title: "Buy two reams" } };
const forReview = { status: "in_review", assigneeAgentId: null, assigneeUserId: "local-board" };

/** Each step is taken only if the user's last answer is in the prompt. */
const PRINTER = `case "$(cat)" in
  *"Darker, please"*) ${call("PATCH", OWN_TASK, { ...forReview, comment: "It is darker now." })} ;;
  *"): approved."*) ${call("PATCH", OWN_TASK, { ...forReview, comment: "Here is the proof." })} ;;
  *"note: One will do"*) ${call("POST", "approvals/$PAPERCLIP_APPROVAL_ID/resubmit", { payload: { title: "Buy one ream" } })} ;;
  *"Answer: A3; Matt"*) ${post("approvals", purchase)} ;;
  *) ${call("POST", `${OWN_TASK}/interactions`, question)} ;;
esac`;

test("a task is seen through from the inbox: a question, an approval and a review", async ({ page, company }) => {
  const { id } = await company.shell("Noor", PRINTER);
  await company.task("Print the map", { assigneeAgentId: id });
  const inboxLink = page.getByRole("navigation").getByRole("link", { name: /^Inbox/ });
  const note = page.getByRole("textbox", { name: "Note" });

  await page.goto("/LAN/issues/LAN-1");
  await page.getByRole("radio", { name: "A3" }).check();
  await page.getByRole("textbox", { name: /In your own words/ }).fill("Matt");
  await expect(inboxLink).toHaveText(/Inbox\s*1/);
  await inboxLink.click();
  await page.reload();
  await expect(page.getByRole("radio", { name: "A3" })).toBeChecked();
  await auditNarrow(page, "a question in the inbox");
  await page.getByRole("textbox", { name: /In your own words/ }).press("ControlOrMeta+Enter");

  await expect(page.getByText("Noor asks for your approval of “Buy two reams”")).toBeVisible();
  await note.fill("One will do");
  await button(page, "Ask for changes").click();
  await expect(page.getByText("Noor asks for your approval of “Buy one ream”")).toBeVisible();
  await expect(page.getByRole("list", { name: "Discussion" })).toContainText("One will do");
  await button(page, "Approve").click();

  await expect(page.getByText("Here is the proof.")).toBeVisible();
  await note.fill("Darker, please");
  await button(page, "Ask for changes").click();
  await expect(page.getByText("It is darker now.")).toBeVisible();
  await button(page, "Accept as done").click();
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  await expect(inboxLink).toHaveText("Inbox");

  await page.goto("/LAN/issues/LAN-1");
  await expect(page.getByRole("list", { name: "Thread" })).toContainText("A3 · Matt");
});

test("the keyboard goes through the inbox, and the activity goes back to its start", async ({ page, company }) => {
  for (let number = 1; number <= 101; number++)
    await company.task(`Chore ${number}`, { assigneeUserId: "local-board" });
  await page.goto("/LAN/dashboard");
  await page.getByRole("link", { name: "See all 101" }).click();
  const open = page.getByRole("list", { name: "Waiting for you" }).getByRole("button", { expanded: true });
  await expect(open).toContainText("Chore 101");
  await page.keyboard.press("j");
  await page.keyboard.press("ArrowDown");
  await expect(open).toContainText("Chore 99");
  await button(page, "Mark as done").press("Enter");
  await expect(open).toContainText("Chore 98");
  await expect(open).toBeFocused();
  await button(page, "Show more (75)").click();
  await expect(button(page, "Show more (50)")).toBeVisible();

  await page.goto("/LAN/activity");
  await button(page, "Show earlier activity").click();
  await expect(page.getByText("created the company")).toBeVisible();
  await expect(button(page, "Show earlier activity")).toBeHidden();
});
