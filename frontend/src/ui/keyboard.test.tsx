import { render } from "@testing-library/react";
import { useLayoutEffect } from "react";
import { expect, test, vi } from "vitest";
import { useShortcut } from "./keyboard";

test("a shortcut works from the moment that its screen is on the page", () => {
  const action = vi.fn();
  function Screen() {
    useShortcut(["c"], action);
    return null;
  }
  function Page() {
    useLayoutEffect(() => {
      document.dispatchEvent(new KeyboardEvent("keydown", { key: "c" }));
    }, []);
    return <Screen />;
  }
  render(<Page />);
  expect(action).toHaveBeenCalledOnce();
});
