import { textOf } from "@/api/client";

/** The settings of an ACP program as a form holds them. */
export interface AcpForm {
  /** One a line, so that none needs quoting. */
  args: string;
  /** Empty if the program uses its own sign-in. */
  provider: string;
  urlVariable: string;
  passVariable: string;
}

export function toAcpForm(config: Record<string, unknown>): AcpForm {
  const text = (field: string) => textOf(config, field) ?? "";
  return {
    args: Array.isArray(config.args) ? config.args.join("\n") : "",
    provider: text("provider"),
    urlVariable: text("urlVariable"),
    passVariable: text("passVariable"),
  };
}

/** Null removes a setting. */
export function toAcpConfig({ args, provider, urlVariable, passVariable }: AcpForm): Record<keyof AcpForm, unknown> {
  return {
    args: args.split("\n").flatMap((line) => line.trim() || []),
    provider: provider || null,
    urlVariable: provider ? urlVariable.trim() : null,
    passVariable: provider ? passVariable.trim() : null,
  };
}
