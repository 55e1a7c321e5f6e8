import { expect, test } from "vitest";
import { toggledTask } from "./choose";

const tasks = [
  { clientKey: "map", title: "Map" },
  { clientKey: "legend", parentClientKey: "map", title: "Legend" },
  { clientKey: "scale", parentClientKey: "legend", title: "Scale" },
  { clientKey: "frame", title: "Frame" },
];

test("leaving a task out leaves out its parts, however deep", () => {
  expect(toggledTask(tasks, ["map", "legend", "scale", "frame"], "map")).toEqual(["frame"]);
});

test("choosing a part chooses what it is part of", () => {
  expect(toggledTask(tasks, ["map"], "scale").toSorted()).toEqual(["legend", "map", "scale"]);
});
