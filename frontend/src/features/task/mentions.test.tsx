import { render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { useState } from "react";
import { expect, test } from "vitest";
import { MentionArea } from "./MentionArea";
import { linkMentions } from "./mentions";

const agents = [
  { id: "1", name: "Noor", title: null },
  { id: "2", name: "Noor 2", title: null },
  { id: "3", name: "C++ [lead]", title: null },
];

test.each([
  ["@Noor, look", "[@Noor](agent://1), look"],
  ["Ask @Noor 2.", "Ask [@Noor 2](agent://2)."],
  ["(@C++ [lead])", "([@C++ \\[lead\\]](agent://3))"],
])("%s mentions an agent", (text, linked) => {
  expect(linkMentions(text, agents)).toBe(linked);
});

test.each(["mail@Noor", "@Noorä", "`ping @Noor`", "```\n@Noor\n```", "[@Noor](agent://1)"])(
  "%s is left alone",
  (text) => {
    expect(linkMentions(text, agents)).toBe(text);
  },
);

function Field() {
  const [text, setText] = useState("");
  return <MentionArea value={text} onChange={setText} agents={agents} />;
}

test.each([
  ["Hi @no{ArrowDown}{Enter}there", "Hi @Noor 2 there"],
  ["@no{Enter}{Enter}next", "@Noor \nnext"],
  ["@no{Escape}{Enter}next", "@no\nnext"],
])("typing %s", async (keys, text) => {
  render(<Field />);
  await userEvent.type(screen.getByRole("textbox"), keys);
  expect(screen.getByRole<HTMLTextAreaElement>("textbox").value).toBe(text);
  expect(screen.queryByRole("listbox")).toBeNull();
});
