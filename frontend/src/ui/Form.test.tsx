import { fireEvent, render, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { Form } from "./Form";

function setUp(busy = false) {
  const onSubmit = vi.fn();
  render(
    <Form onSubmit={onSubmit} busy={busy}>
      <input aria-label="Name" />
    </Form>,
  );
  /** Returns whether the browser may go on to act on the key, which for Enter means submitting. */
  const pressEnter = (how: object) => fireEvent.keyDown(screen.getByRole("textbox"), { key: "Enter", ...how });
  return { onSubmit, pressEnter };
}

test.each([
  ["Chromium", { isComposing: true }],
  ["WebKit", { keyCode: 229 }],
])("Enter that ends a composition in %s submits nothing", (_engine, composing) => {
  const { onSubmit, pressEnter } = setUp();
  expect(pressEnter(composing)).toBe(false);
  pressEnter({ ...composing, ctrlKey: true });
  expect(onSubmit).not.toHaveBeenCalled();
  expect(pressEnter({})).toBe(true);
});

test.each([
  [false, 1],
  [true, 0],
])("with busy %s, Command-Enter submits %d times", (busy, times) => {
  const { onSubmit, pressEnter } = setUp(busy);
  pressEnter({ metaKey: true });
  expect(onSubmit).toHaveBeenCalledTimes(times);
});
