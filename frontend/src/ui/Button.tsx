import { clsx } from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

const variants = {
  primary: "bg-accent text-white shadow-rest hover:brightness-110 active:brightness-95",
  secondary: "border border-line-strong bg-raised text-ink shadow-rest hover:bg-sunken",
  ghost: "text-soft hover:bg-pressed hover:text-ink data-[state=open]:bg-pressed",
  danger: "border border-bad/35 bg-raised text-bad shadow-rest hover:bg-bad-wash",
};

const sizes = { small: "h-7 px-2.5 [&>svg]:size-3.5", medium: "h-8 px-3" };

interface Look {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
}

/** A button's classes, for links that should look like one. */
export function buttonLook({ variant = "secondary", size = "medium" }: Look = {}): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap select-none",
    "transition-[background-color,filter] disabled:pointer-events-none disabled:opacity-50",
    variants[variant],
    sizes[size],
  );
}

interface ButtonProps extends ComponentProps<"button">, Look {
  icon?: LucideIcon;
  /** Shows a spinner and ignores presses, but keeps the focus. */
  busy?: boolean;
}

export function Button({ variant, size, icon: Icon, busy, className, children, onClick, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      className={clsx(buttonLook({ variant, size }), className)}
      {...rest}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export const iconButtonLook =
  "inline-grid size-7 shrink-0 place-items-center rounded-md text-muted hover:bg-pressed hover:text-ink data-[state=open]:bg-pressed";

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, className, ...rest }: IconButtonProps) {
  return (
    <button type="button" aria-label={label} title={label} className={clsx(iconButtonLook, className)} {...rest}>
      <Icon />
    </button>
  );
}
