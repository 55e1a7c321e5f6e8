import type { Entry } from "../catalog";

/** One visible line of the tree: a story, or the group that part of a title names. */
export interface Row {
  /** A story's id, or a group's path. */
  key: string;
  label: string;
  level: number;
  parent?: string;
  position: number;
  siblings: number;
  story?: Entry;
  open?: boolean;
  /** How many stories a group holds. */
  count?: number;
}

/** The stories that have every word of `text` in their title, name or id. */
export function search(stories: Entry[], text: string): Entry[] {
  const words = text.toLowerCase().split(/\s+/);
  return stories.filter(({ id, title, name }) =>
    words.every((word) => `${title} ${name} ${id}`.toLowerCase().includes(word)),
  );
}

/** The paths of the groups around a story, outermost first. */
export function groupsOf({ title }: Entry): string[] {
  return title.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));
}

export function toRows(stories: Entry[], isOpen: (group: string) => boolean, level = 1, parent?: string): Row[] {
  const keyOf = (story: Entry) => groupsOf(story)[level - 1] ?? story.id;
  const keys = [...new Set(stories.map(keyOf))];
  return keys.flatMap((key, index) => {
    const place = { key, level, parent, position: index + 1, siblings: keys.length };
    const members = stories.filter((story) => keyOf(story) === key);
    const story = members.find(({ id }) => id === key);
    if (story) return [{ ...place, label: story.name, story }];
    const open = isOpen(key);
    const group = { ...place, label: key.slice(key.lastIndexOf("/") + 1), open, count: members.length };
    return [group, ...(open ? toRows(members, isOpen, level + 1, key) : [])];
  });
}
