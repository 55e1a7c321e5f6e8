import { type ESTree, parseSync } from "vite";
import { type Entry, type Size, sizeOf, VIEWPORTS } from "../catalog.ts";

type Node = ESTree.Node | null | undefined;

function slug(text: string): string {
  return text
    .toLowerCase()
    .replace(/[ ’–—―′¿'`~!@#$%^&*()_|+\-=?;:",.<>{}[\]\\/]+/g, "-")
    .replace(/^-|-$/g, "");
}

/** Splits an export's name as Storybook does: `NewAPIKey2` is "New API Key 2". */
function wordsOf(exportName: string): string {
  const words = exportName.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(" ");
}

/** The stories of one CSF file, read without running it. */
export function entriesOf(importPath: string, source: string): Entry[] {
  const { program, errors } = parseSync(importPath, source);
  if (errors[0]) throw new Error(`${importPath}: ${errors[0].message}`);

  const constants = new Map<string, Node>();
  const exported: string[] = [];
  let meta: Node;
  for (const statement of program.body) {
    if (statement.type === "ExportDefaultDeclaration") meta = statement.declaration;
    const declaration = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
    if (declaration?.type !== "VariableDeclaration") continue;
    for (const { id, init } of declaration.declarations) {
      if (id.type !== "Identifier") continue;
      constants.set(id.name, init);
      if (declaration !== statement) exported.push(id.name);
    }
  }

  function resolve(node: Node): Node {
    if (node?.type === "TSSatisfiesExpression" || node?.type === "TSAsExpression") return resolve(node.expression);
    return node?.type === "Identifier" ? resolve(constants.get(node.name)) : node;
  }

  function field(owner: Node, name: string): Node {
    const object = resolve(owner);
    if (object?.type !== "ObjectExpression") return undefined;
    return object.properties
      .map((property) => {
        if (property.type === "SpreadElement") return field(property.argument, name);
        return property.key.type === "Identifier" && property.key.name === name ? resolve(property.value) : undefined;
      })
      .findLast(Boolean);
  }

  const literal = (node: Node) => (node?.type === "Literal" ? node.value : undefined);

  function tagsOf(owner: Node): string[] {
    const tags = field(owner, "tags");
    return tags?.type === "ArrayExpression" ? tags.elements.map((tag) => String(literal(tag))) : [];
  }

  function viewportOf(owner: Node): Size | undefined {
    const viewport = field(field(owner, "parameters"), "viewport");
    if (!viewport) return undefined;
    const named = Object.entries(VIEWPORTS).find(([name]) => name === literal(viewport));
    if (named) return named[1];
    const [width, height] = [literal(field(viewport, "width")), literal(field(viewport, "height"))];
    if (typeof width === "number" && typeof height === "number") return { width, height };
    throw new Error(`${importPath}: a viewport is ${Object.keys(VIEWPORTS).join(", ")} or a literal width and height.`);
  }

  const title = literal(field(meta, "title"));
  if (typeof title !== "string") throw new Error(`${importPath}: the default export needs a literal title.`);

  return exported.map((exportName) => {
    const story = constants.get(exportName);
    const name = literal(field(story, "name"));
    return {
      type: "story",
      id: `${slug(title)}--${slug(wordsOf(exportName))}`,
      title,
      name: typeof name === "string" ? name : wordsOf(exportName),
      importPath,
      exportName,
      tags: [...tagsOf(meta), ...tagsOf(story), ...(field(story, "play") || field(meta, "play") ? ["play-fn"] : [])],
      viewport: viewportOf(story) ?? viewportOf(meta) ?? sizeOf(),
    };
  });
}

/** Orders stories by title, and within a title as they are written. */
export function byId(entries: Entry[]): Record<string, Entry> {
  const index: Record<string, Entry> = {};
  for (const entry of entries.toSorted((a, b) => a.title.localeCompare(b.title, "en"))) {
    const twin = index[entry.id];
    if (twin) throw new Error(`${twin.importPath} and ${entry.importPath} both have the story ${entry.id}.`);
    index[entry.id] = entry;
  }
  return index;
}
