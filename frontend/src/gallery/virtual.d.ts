declare module "virtual:stories" {
  export const entries: import("./catalog").Index["entries"];
  /** Loads a story file, by its importPath. */
  export const modules: Record<string, () => Promise<Record<string, unknown>>>;
}
