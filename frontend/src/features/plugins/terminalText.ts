const ESC = "\u001b";
const END = `(?:\u0007|${ESC}\\\\)`;
const BODY = `[^\u0007${ESC}]*`;

const HYPERLINK = new RegExp(`${ESC}\\]8;[^;\u0007${ESC}]*;(http${BODY})${END}([^]*?)${ESC}\\]8;;${END}`, "g");
/** Programs that draw their own screen move the cursor where others print a space. */
const CURSOR_ALONG = new RegExp(`${ESC}\\[\\d*[CG]`, "g");
/** Each kind of sequence may also be cut short by the end of what has arrived. */
const SEQUENCE = new RegExp(`${ESC}(?:[\\]PX^_]${BODY}${END}?|\\[[0-?]*[ -/]*(?:[@-~]|$)|[ -/]*(?:[0-~]|$))`, "g");
const CONTROL = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
const LINK = /(https?:\/\/[^\s<>"]*[^\s<>"'.,;:!?)\]])/;

/** A terminal's output as plain text. A line that was written over shows its last form. */
export function plainText(output: string): string {
  return output
    .replace(HYPERLINK, (_whole, address: string, label: string) =>
      label.includes(address) ? label : `${label} ${address} `,
    )
    .replace(CURSOR_ALONG, " ")
    .replace(SEQUENCE, "")
    .split("\n")
    .map((line) => line.split("\r").findLast((form) => form !== "") ?? "")
    .join("\n")
    .replace(CONTROL, "")
    .replace(/\n{3,}/g, "\n\n");
}

/** Text in pieces, each with where it starts. Only a web address is a link. */
export function withLinks(text: string): { at: number; text: string; isLink: boolean }[] {
  let at = 0;
  return text
    .split(LINK)
    .map((piece, index) => {
      at += piece.length;
      return { at: at - piece.length, text: piece, isLink: index % 2 === 1 };
    })
    .filter((piece) => piece.text !== "");
}
