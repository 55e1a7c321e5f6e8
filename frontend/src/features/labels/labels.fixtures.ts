import type { Label } from "@/api/tasks";
import { ago, crowded, idOf, TEXT, typical, type World } from "@/gallery";
import { COLOURS } from "./colours";

/** A world whose tasks have up to three of these labels each. */
function labelled(world: World, names: string[]): World {
  const colours = Object.values(COLOURS);
  const all: Label[] = names.map((name, index) => ({
    id: idOf(`label ${name}`),
    companyId: world.companies[0]?.id ?? "",
    name: [...name].slice(0, 48).join(""),
    color: colours[index % colours.length] ?? COLOURS.Grey,
    createdAt: ago({ days: 3 }),
    updatedAt: ago({ days: 3 }),
  }));
  const tasks = world.tasks.map((task, index) => {
    const labels = all.slice(index % all.length).slice(0, [2, 1, 0, 3][index % 4]);
    return { ...task, labels, labelIds: labels.map(({ id }) => id) };
  });
  return { ...world, tasks };
}

export const withLabels = labelled(typical, ["Launch", "Design", "Bug", "Research", "Legal"]);

export const crowdedWithLabels = labelled(crowded, Object.values(TEXT));
