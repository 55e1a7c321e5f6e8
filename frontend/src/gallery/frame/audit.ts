import axe from "axe-core";
import type { Audit } from "../report";

/** Code and tables may scroll within themselves, and so may the text in a field and the columns of a board. */
const MAY_SCROLL = "pre, pre *, table, input, textarea, select, [data-scrolls-sideways]";

function scrollsSideways(element: Element): boolean {
  if (element.scrollWidth <= element.clientWidth || element.matches(MAY_SCROLL)) return false;
  return element.matches("html, main") || ["auto", "scroll"].includes(getComputedStyle(element).overflowX);
}

function openingTag(element: Element): string {
  return (element.cloneNode() as Element).outerHTML.replace(/<\/[^<]+$/, "");
}

/** Checks the page with axe, and for sideways scrolling. */
export async function audit(rules?: string[]): Promise<Audit> {
  const { violations } = await axe.run(document, {
    ...(rules && { runOnly: rules }),
    resultTypes: ["violations"],
    // Preloading fetches style sheets, and a story has no network.
    preload: false,
    // A component on its own has no heading above it, and a screen's is checked in the real app.
    rules: { "page-has-heading-one": { enabled: false } },
  });
  return {
    findings: violations.map(({ id, impact, help, nodes }) => ({
      rule: id,
      impact: impact ?? "minor",
      help,
      elements: nodes.map(({ target, html, failureSummary = "" }) => ({
        selector: target.join(" "),
        html,
        advice: failureSummary.replace(/^Fix (any|all) of the following:\s*/, ""),
      })),
    })),
    sideways: [...document.querySelectorAll("*")].filter(scrollsSideways).map(openingTag),
  };
}
