import { expect, test } from "vitest";
import { plainText, withLinks } from "./terminalText";

test.each([
  ["\u001b[1;32mok\u001b[0m\r\n\u001b(Bnext\u0007", "ok\nnext"],
  ["\u001b]0;title\u0007Paste\u001b[1Chere\u001b[?25", "Paste here"],
  ["10%\r99%\r\n", "99%\n"],
  ["\u001b]8;;https://a.example/x\u001b\\Sign in\u001b]8;;\u001b\\", "Sign in https://a.example/x "],
])("%j is shown as %j", (output, text) => {
  expect(plainText(output)).toBe(text);
});

test("only web addresses are links, without the sentence’s punctuation", () => {
  const pieces = withLinks("Open https://a.example/?b=1. Not javascript:alert(1) or file:///x");
  expect(pieces.filter(({ isLink }) => isLink).map(({ text }) => text)).toEqual(["https://a.example/?b=1"]);
});
