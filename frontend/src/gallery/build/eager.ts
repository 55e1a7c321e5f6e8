import { join } from "node:path";
import type { Plugin } from "vite";

/**
 * Turns the app's lazy imports into ordinary ones. A story cannot see that it is waiting for a chunk,
 * so it would be taken for settled with a screen still to come.
 */
export function eagerScreens(project: string): Plugin {
  const [source, gallery] = [join(project, "src"), join(project, "src/gallery")];
  return {
    name: "eager-screens",
    transform(code, id) {
      if (!id.startsWith(source) || id.startsWith(gallery)) return undefined;
      const imports: string[] = [];
      const eager = code.replace(/\bimport\(("[^"]+")\)/g, (_, path) => {
        const name = `eager${imports.length}`;
        imports.push(`import * as ${name} from ${path};`);
        return `Promise.resolve(${name})`;
      });
      return imports.length > 0 ? { code: imports.join("") + eager, map: null } : undefined;
    },
  };
}
