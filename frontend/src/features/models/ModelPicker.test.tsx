import { QueryClientProvider } from "@tanstack/react-query";
import { fireEvent, render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import { createQueryClient } from "@/api/cache";
import { setTransport } from "@/api/client";
import { model, organisation } from "@/gallery/fixtures/models";
import { Form } from "@/ui/Form";
import { ModelPicker } from "./ModelPicker";

const acme = { provider: "lpr_01", providerName: "Acme AI" };
const FLAG = /not among those on offer/;

async function show(value = "", member = organisation()) {
  const models = [
    model({ ...acme, id: "large", name: "Acme Large" }),
    model({ ...acme, id: "small", name: "Acme Small" }),
    model({ ...acme, id: "draws", reason: "It cannot call tools." }),
  ];
  const asked: string[] = [];
  setTransport(async ({ method, url }) => {
    const { pathname, search } = new URL(url);
    asked.push(`${method} ${pathname}${search}`);
    return Response.json(pathname === "/api/models" ? { models } : member);
  });
  const [client, onChange, onSubmit] = [createQueryClient(), vi.fn(), vi.fn()];
  render(
    <QueryClientProvider client={client}>
      <Form onSubmit={onSubmit}>
        <ModelPicker kind="opencodeNative" value={value} onChange={onChange} />
      </Form>
    </QueryClientProvider>,
  );
  expect(screen.queryByText(FLAG)).toBeNull();
  await expect.poll(() => client.isFetching()).toBe(0);
  return { field: screen.getByRole<HTMLInputElement>("combobox"), asked, client, models, onChange, onSubmit };
}

test("the keyboard picks a model, but not one that is unselectable, and submits nothing", async () => {
  const { asked, onChange, onSubmit } = await show();
  await userEvent.keyboard("{Tab}{ArrowDown}{ArrowUp}{Enter}");
  expect(screen.getByRole("option", { selected: true }).textContent).toContain("It cannot call tools.");
  expect(onChange).not.toHaveBeenCalled();
  await userEvent.keyboard("{ArrowUp}{Enter}");
  expect(onChange.mock.calls).toEqual([["lpr_01/small"]]);
  expect(onSubmit).not.toHaveBeenCalled();
  expect(asked.sort()).toEqual([
    "GET /api/models?adapterType=paperclip_runner&runner=opencode",
    "GET /api/organisation",
    "POST /api/organisation/sync",
  ]);
});

test("an input method keeps its keys, and Escape puts the saved model back", async () => {
  const { field, onChange } = await show("lpr_01/large");
  await userEvent.click(field);
  fireEvent.change(field, { target: { value: "small" } });
  for (const key of ["Enter", "Escape"]) fireEvent.keyDown(field, { key, keyCode: 229 });
  expect(field.value).toBe("small");
  await userEvent.keyboard("{Escape}{Tab}");
  expect(field.value).toBe("Acme Large");
  expect(onChange).not.toHaveBeenCalled();
});

test("models that arrive while the list is open do not move the highlight", async () => {
  const { client, models, onChange } = await show();
  await userEvent.keyboard("{Tab}{ArrowDown}{ArrowDown}");
  models.unshift(model({ ...acme, id: "early" }));
  await client.invalidateQueries();
  await screen.findByRole("option", { name: "early" });
  await userEvent.keyboard("{Enter}");
  expect(onChange).toHaveBeenCalledWith("lpr_01/small");
});

test("a model that is not offered is flagged only once the first sync has ended", async () => {
  const member = organisation({ lastRun: null });
  const { client } = await show("lpr_02/huge", member);
  await userEvent.keyboard("{Tab}{ArrowDown}");
  await screen.findByText("Asking your organisation for its models…");
  expect(screen.queryByText(FLAG)).toBeNull();
  Object.assign(member, organisation());
  await client.invalidateQueries();
  await screen.findByText(FLAG);
  expect(document.body.textContent).not.toContain("lpr_");
});
