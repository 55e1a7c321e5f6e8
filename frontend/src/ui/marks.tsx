import { clsx } from "clsx";
import type { ReactNode } from "react";
import { initial } from "./format";

const badgeTones = {
  plain: "bg-pressed text-soft",
  accent: "bg-accent-wash text-accent-ink",
  good: "bg-good-wash text-good",
  warn: "bg-warn-wash text-warn",
  bad: "bg-bad-wash text-bad",
};

export type BadgeTone = keyof typeof badgeTones;

export function Badge({ tone = "plain", children }: { tone?: BadgeTone; children: ReactNode }) {
  return (
    <span
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1.5 rounded-full px-2 text-xs font-medium whitespace-nowrap",
        badgeTones[tone],
      )}
    >
      {children}
    </span>
  );
}

/** The sign that an agent is working right now. */
export function Pulse() {
  return <span className="size-1.5 shrink-0 animate-beat rounded-full bg-accent-ink ring-3 ring-accent-ink/20" />;
}

export function Kbd({ children }: { children: string }) {
  return (
    <kbd aria-hidden className="rounded-sm border px-1 font-sans text-[0.6875rem] leading-4 font-normal text-muted">
      {children}
    </kbd>
  );
}

const avatarSizes = {
  small: "size-4.5 text-[0.625rem]",
  medium: "size-6 text-xs",
  large: "size-11 text-lg",
};

interface AvatarProps {
  name: string;
  size?: keyof typeof avatarSizes;
  square?: boolean;
}

/** A name's initial on a colour that the name decides. It is decoration: put the name beside it. */
export function Avatar({ name, size = "small", square }: AvatarProps) {
  const letters = [...name.trim()];
  const hue = letters.reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 0);
  return (
    <span
      aria-hidden
      data-initial={initial(name)}
      style={{ background: `oklch(0.54 0.1 ${hue})` }}
      className={clsx(
        "grid shrink-0 place-items-center leading-none font-semibold text-white before:content-[attr(data-initial)]",
        square ? "rounded-[28%]" : "rounded-full",
        avatarSizes[size],
      )}
    />
  );
}
