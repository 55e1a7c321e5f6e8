import {
  ChevronRight,
  Columns2,
  Link2,
  type LucideIcon,
  Monitor,
  Moon,
  MoveHorizontal,
  PanelLeft,
  Smartphone,
  SquareArrowOutUpRight,
  Sun,
  Tablet,
} from "lucide-react";
import { use } from "react";
import { IconButton, iconButtonLook } from "@/ui/Button";
import { useShortcut } from "@/ui/keyboard";
import { OpenSidebar, useDocumentTitle } from "@/ui/Page";
import { useToast } from "@/ui/Toasts";
import { type Entry, VIEWPORTS } from "../catalog";
import { Segments } from "../compare/Segments";
import { frameAddress, LOOKS, type Look, linkTo, type Place, WIDTHS, type Width } from "./place";

const CHOICES: Record<Width | Look, [LucideIcon, string]> = {
  phone: [Smartphone, "Phone"],
  tablet: [Tablet, "Tablet"],
  desktop: [Monitor, "Desktop"],
  fill: [MoveHorizontal, "Fill the space"],
  light: [Sun, "Light"],
  dark: [Moon, "Dark"],
  both: [Columns2, "Light and dark"],
};

function optionsOf<T extends Width | Look>(values: readonly T[], key: string) {
  return values.map((value) => {
    const [Icon, label] = CHOICES[value];
    const content = (
      <span title={`${label} (${key.toUpperCase()})`} className="-mx-2 px-2 py-1">
        <Icon className="size-3.5" /> <span className="sr-only">{label}</span>
      </span>
    );
    return { value, key, content };
  });
}

function after<T>(values: readonly T[], value: T | undefined): T | undefined {
  return values[(values.indexOf(value as T) + 1) % values.length];
}

interface Props {
  story: Entry;
  place: Place;
  look: Look;
  go: (change: Place) => void;
}

export function Toolbar({ story, place, look, go }: Props) {
  useDocumentTitle(`${story.name} · ${story.title}`);
  const toast = useToast();
  const own = WIDTHS.find((name) => name !== "fill" && VIEWPORTS[name].width === story.viewport.width);
  const width = place.viewport ?? own;
  // Choosing the story's own width lets the next story have its own too.
  const setWidth = (next: Width | undefined) => go({ viewport: next === own ? undefined : next });
  useShortcut(["v"], () => setWidth(after(WIDTHS, width)));
  useShortcut(["t"], () => go({ theme: after(LOOKS, look) }));

  const link = linkTo({ ...place, theme: look });
  const copyLink = () =>
    navigator.clipboard.writeText(link).then(
      () => toast({ tone: "good", content: "Copied a link to this story, as it is shown now." }),
      () => toast({ tone: "bad", content: `The clipboard is out of reach. The link is ${link}` }),
    );

  return (
    <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-2 border-b px-3 py-2 md:pl-5">
      <div className="flex min-w-0 grow basis-full sm:basis-52 items-center gap-1.5">
        <IconButton icon={PanelLeft} label="Show the stories" onClick={use(OpenSidebar)} className="md:hidden" />
        <span className="truncate font-medium text-muted">{story.title.split("/").at(-1)}</span>
        <ChevronRight className="size-3.5 text-muted" />
        <h1 className="truncate font-medium">{story.name}</h1>
      </div>
      <Segments<Width | "">
        label="Viewport"
        value={width ?? ""}
        onChange={(next) => setWidth(next || undefined)}
        options={optionsOf(WIDTHS, "v")}
      />
      <Segments label="Theme" value={look} onChange={(theme) => go({ theme })} options={optionsOf(LOOKS, "t")} />
      <div className="ml-auto flex">
        <IconButton icon={Link2} label="Copy a link to this story" onClick={copyLink} />
        {/* The desktop window has no tabs to open it in. */}
        {!navigator.userAgent.includes("wails") && (
          <a
            href={frameAddress(story.id, look === "dark" ? "dark" : "light", place.args)}
            target="_blank"
            rel="noreferrer"
            aria-label="Open this story alone"
            title="Open this story alone"
            className={iconButtonLook}
          >
            <SquareArrowOutUpRight className="size-3.5" />
          </a>
        )}
      </div>
    </header>
  );
}
