import { render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { Markdown, MarkdownOpening } from "./Markdown";

const shown = (text: string) => render(<Markdown text={text} />).container;

test("HTML stays text", () => {
  const page = shown("Use <b>bold</b> and <img src=x> here");
  expect(page.querySelector("b, img")).toBeNull();
  expect(page.textContent).toBe("Use <b>bold</b> and <img src=x> here");
});

test("a remote image becomes a link, and an attachment stays an image", () => {
  shown(
    "![Chart](https://example.com/c.png) ![Other](//example.com/api/attachments/1/content) ![Map](/api/attachments/a-1/content)",
  );
  expect(screen.getAllByRole("link").map((link) => link.textContent)).toEqual(["Chart", "Other"]);
  expect(screen.getByRole("img").getAttribute("src")).toBe("/api/attachments/a-1/content");
});

test("a script address and a mention are not links", () => {
  const page = shown("[Run](javascript:void(0)) [@Noor](agent://1)");
  expect(page.querySelector("a")).toBeNull();
  expect(page.textContent).toBe("Run @Noor");
});

test.each([
  ["## Every **plan**\n\nThe rest", "Every plan"],
  [
    "---\n\n> See [the list](https://example.com) and ![a chart](https://example.com/c.png)",
    "See the list and a chart",
  ],
  ["- 2 * 3 in `snake_case`\n- ~~five~~", "2 * 3 in snake_case five"],
  ["```sh\nls *.ts\n\nrm x\n```", "ls *.ts"],
])("the opening of %j is its words alone", (text, words) => {
  const { container } = render(<MarkdownOpening text={text} />);
  expect(container.children).toHaveLength(0);
  expect(container.textContent?.replace(/\s+/g, " ").trim()).toBe(words);
});
