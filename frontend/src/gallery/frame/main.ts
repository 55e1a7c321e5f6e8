import { fixSurroundings } from "./constancy";
import { withholdFocus } from "./focus";
import { isolate } from "./isolation";
import { settle, watchWork } from "./settle";
import { fail, report, succeed, watchErrors } from "./status";

const address = new URLSearchParams(location.search);
const id = address.get("id") ?? "";
const theme = address.get("theme");

if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
if (parent === window) document.documentElement.toggleAttribute("data-still");
else withholdFocus();

watchErrors();
isolate();
fixSurroundings();
watchWork();

window.auditStory = async (rules) => (await import("./audit")).audit(rules);

try {
  // Imported late, so that no library sees the page as it was before the calls above.
  const { runStory } = await import("./run");
  await runStory(id, address.get("args") ?? "");
  await settle();
  succeed(id);
} catch (error) {
  fail(error);
}

const root = document.getElementById("root");
if (report.failure && root && !root.hasChildNodes() && parent === window) {
  root.append(Object.assign(document.createElement("p"), { className: "p-6 text-bad", textContent: report.failure }));
}
