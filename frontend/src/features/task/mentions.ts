interface Mentionable {
  id: string;
  name: string;
}

/** The mention being typed at the end of `before`, which is the text up to the caret. */
export function mentionBeingTyped(before: string): { start: number; typed: string } | undefined {
  const typed = /(?:^|[\s(])@([^@\n]{0,40})$/u.exec(before)?.[1];
  return typed === undefined ? undefined : { start: before.length - typed.length - 1, typed };
}

const CODE_OR_LINK = "```[\\s\\S]*?```|`[^`\\n]*`|\\[[^\\]\\n]*\\]\\([^)\\n]*\\)";

/** Turns each `@Name` into the link that wakes that agent, except inside code or another link. */
export function linkMentions(text: string, agents: Mentionable[]): string {
  if (agents.length === 0) return text;
  const names = agents
    .map(({ name }) => name)
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pattern = new RegExp(`${CODE_OR_LINK}|(?<![^\\s(])@(${names.join("|")})(?![\\p{L}\\p{N}_])`, "gu");
  return text.replace(pattern, (match, name: string | undefined) => {
    const agent = agents.find((candidate) => candidate.name === name);
    return agent ? `[@${agent.name.replace(/[\\[\]*_`<]/g, "\\$&")}](agent://${agent.id})` : match;
  });
}
