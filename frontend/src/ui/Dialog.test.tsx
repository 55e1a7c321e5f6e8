import { render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { Confirm } from "./Dialog";

const failedWith = (error: Error) => (
  <Confirm title="Delete this goal?" verb="Delete" action={{ run: () => {}, busy: false, error }} onClose={() => {}}>
    It cannot be undone.
  </Confirm>
);

test("a question that is put again shows only the failures since", () => {
  const { rerender } = render(failedWith(new Error("The app is not answering.")));
  expect(screen.queryByText("The app is not answering.")).toBeNull();
  rerender(failedWith(new Error("The app is not answering.")));
  expect(screen.queryByText("The app is not answering.")).not.toBeNull();
});
