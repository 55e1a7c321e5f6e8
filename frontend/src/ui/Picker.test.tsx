import { render, screen, waitFor } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, test } from "vitest";
import { Picker } from "./Picker";

// In WebKit, a dialog takes the focus for its frame when a picker that opened by itself closes.
test("a choice returns the focus to its picker, although a dialog's frame has caught it", async () => {
  const catchFocus = () => queueMicrotask(() => screen.getByRole("dialog").focus());
  const options = [{ key: "atlas", label: "Atlas", onSelect: catchFocus }];
  render(
    <div role="dialog" tabIndex={-1}>
      <Picker label="Project" placeholder="Search" options={options}>
        None
      </Picker>
    </div>,
  );
  const trigger = screen.getByRole("button", { name: /Project/ });
  await userEvent.click(trigger);
  await userEvent.click(screen.getByRole("button", { name: "Atlas" }));
  await waitFor(() => expect(document.activeElement).toBe(trigger));
});
