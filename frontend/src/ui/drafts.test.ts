import { act, renderHook } from "@testing-library/react";
import { expect, test } from "vitest";
import { useDraft } from "./drafts";

const open = (base = { title: "Saved", body: "" }) => renderHook(() => useDraft("note", base)).result;

test("edits come back after a reload, while untouched fields follow the record", () => {
  const first = open();
  act(() => first.current.change({ body: "Half a thought" }));
  expect(open({ title: "Renamed", body: "" }).current.value).toEqual({ title: "Renamed", body: "Half a thought" });
});

test("a cleared draft leaves nothing in storage", () => {
  const draft = open();
  act(() => draft.current.change({ body: "Gone soon" }));
  act(() => draft.current.clear());
  expect(draft.current.edited).toBe(false);
  expect(localStorage).toHaveLength(0);
});

test("a key pasted into the wrong field is not stored", () => {
  const draft = open();
  act(() =>
    draft.current.change({
      body: "Use sk-ant-api03-abcdefghijklmnopqrstuvwxyz for the task-list-of-the-quarter-review",
    }),
  );
  expect(open().current.value.body).toBe("Use  for the task-list-of-the-quarter-review");
});

test("damaged storage counts as no draft", () => {
  localStorage.setItem("draft:note", "{not json");
  expect(open().current.value).toEqual({ title: "Saved", body: "" });
});
