import { expect, test } from "vitest";
import type { Routine } from "./queries";
import { toBody, toForm } from "./routineForm";

const routine = {
  title: "Survey of {{date}}",
  description: "Walk {{km}} km. Keep the {{template}} as it is.",
  variables: [{ name: "km", type: "number", defaultValue: 12 }, { name: "unwritten" }],
} as Routine;

test("saving changes no blank that was not touched", () => {
  expect(toBody(toForm(routine), routine).variables).toEqual(routine.variables);
});

test("blanks follow the text", () => {
  const form = { ...toForm(routine), description: "{{ region }} {{constructor}}", defaults: { region: "North" } };
  expect(toBody(form, routine).variables).toEqual([
    { name: "unwritten" },
    { name: "region", defaultValue: "North" },
    { name: "constructor" },
  ]);
});
