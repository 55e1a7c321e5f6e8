export interface Size {
  width: number;
  height: number;
}

export const VIEWPORTS = {
  phone: { width: 375, height: 812 },
  tablet: { width: 768, height: 1024 },
  desktop: { width: 1280, height: 800 },
} as const satisfies Record<string, Size>;

export type Viewport = keyof typeof VIEWPORTS | Size;

export function sizeOf(viewport: Viewport = "desktop"): Size {
  return typeof viewport === "string" ? VIEWPORTS[viewport] : viewport;
}

/** One story in index.json: Storybook's fields, and the size to show it at. */
export interface Entry {
  type: "story";
  id: string;
  title: string;
  name: string;
  importPath: string;
  exportName: string;
  tags: string[];
  viewport: Size;
}

export interface Index {
  v: 5;
  entries: Record<string, Entry>;
}
