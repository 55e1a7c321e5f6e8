import { CircleAlert, History, Maximize2 } from "lucide-react";
import { useState } from "react";
import { Button } from "@/ui/Button";
import { capitalised, plural } from "@/ui/format";
import { useShortcut } from "@/ui/keyboard";
import { Notice } from "@/ui/Notice";
import { Captures, type Mode } from "./Captures";
import { Hint, KindBadge } from "./marks";
import { type Pair, type ReviewedChange, THEMES, type Theme } from "./report";
import { Segments } from "./Segments";
import type { Source } from "./source";

const MODES: { value: Mode; label: string; key: string }[] = [
  { value: "sides", label: "Side by side", key: "1" },
  { value: "slider", label: "Slider", key: "2" },
  { value: "difference", label: "Differences", key: "3" },
];

const otherThan = (theme: Theme): Theme => (theme === "light" ? "dark" : "light");

function pageTheme(): Theme {
  const forced = THEMES.find((theme) => theme === document.documentElement.dataset.theme);
  return forced ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
}

interface ChangeViewProps {
  change: ReviewedChange;
  baseRef: string;
  address: Source["address"];
}

/** One story's captures. The way of looking carries over from story to story. */
export function ChangeView({ change, baseRef, address }: ChangeViewProps) {
  const [mode, setMode] = useState<Mode>("sides");
  const [actualSize, setActualSize] = useState(false);
  const [picked, setPicked] = useState<{ theme: Theme; storyId?: string }>(() => ({ theme: pageTheme() }));
  // A story that changed in one theme alone opens in that one, or it would seem not to have changed.
  const misleads = !change[picked.theme].difference && change[otherThan(picked.theme)].difference;
  const theme = misleads && picked.storyId !== change.id ? otherThan(picked.theme) : picked.theme;
  const pickTheme = (next: Theme) => setPicked({ theme: next, storyId: change.id });
  const pair = change[theme];
  const comparable = !!pair.before && !!pair.after;

  useShortcut(["1"], () => setMode("sides"));
  useShortcut(["2"], () => setMode("slider"));
  useShortcut(["3"], () => setMode("difference"));
  useShortcut(["t"], () => pickTheme(otherThan(theme)));
  useShortcut(["z"], () => setActualSize(!actualSize));

  return (
    <>
      <header className="flex h-12 shrink-0 items-center gap-2.5 border-b px-4 md:px-5">
        <h2 title={change.id} className="flex min-w-0 gap-1 font-medium">
          <span className="min-w-8 shrink-[1000] truncate text-muted max-md:hidden">
            {change.title.replaceAll("/", " / ")}
          </span>{" "}
          <span className="text-muted max-md:hidden">/</span> <span className="truncate">{change.name}</span>
        </h2>
        <KindBadge kind={change.kind} />
        <p className="ml-auto shrink-0 text-muted tabular-nums max-lg:hidden">{extent(pair, theme)}</p>
      </header>
      <div className="flex shrink-0 flex-wrap items-center gap-2 border-b px-4 py-2 md:px-5">
        <Segments
          label="View"
          value={comparable ? mode : "sides"}
          onChange={setMode}
          disabled={!comparable}
          options={MODES.map(({ value, label, key }) => ({
            value,
            key,
            content: (
              <>
                {label} <Hint>{key}</Hint>
              </>
            ),
          }))}
        />
        <div className="flex items-center gap-1.5 lg:ml-auto">
          <Segments
            label="Theme"
            value={theme}
            onChange={pickTheme}
            options={THEMES.map((value) => ({
              value,
              key: "t",
              content: (
                <>
                  {capitalised(value)}
                  {change[value].difference && (
                    <span role="img" aria-label="differs" className="size-1.5 rounded-full bg-[#ff008c]" />
                  )}
                </>
              ),
            }))}
          />
          <Hint>T</Hint>
        </div>
        <Button
          variant="ghost"
          size="small"
          icon={Maximize2}
          aria-pressed={actualSize}
          aria-keyshortcuts="z"
          onClick={() => setActualSize(!actualSize)}
          className="aria-pressed:bg-pressed aria-pressed:text-ink"
        >
          Actual size <Hint>Z</Hint>
        </Button>
      </div>
      <Captures
        key={change.id}
        pair={pair}
        kind={change.kind}
        mode={mode}
        actualSize={actualSize}
        baseRef={baseRef}
        address={address}
      >
        <Warnings change={change} baseRef={baseRef} />
      </Captures>
    </>
  );
}

function extent({ before, after, difference }: Pair, theme: Theme): string {
  if (!before || !after) return "";
  if (!difference) return `The same in ${theme}`;
  const share = (100 * difference.pixels) / (difference.width * difference.height);
  return `${plural(difference.pixels, "pixel")} (${share < 0.1 ? "under 0.1" : share.toFixed(1)}%)`;
}

function Warnings({ change, baseRef }: { change: ReviewedChange; baseRef: string }) {
  const { beforeFailure, afterFailure, outdated } = change;
  const detail = (text: string) => <p className="line-clamp-4 font-mono text-xs whitespace-pre-wrap">{text}</p>;
  return (
    <>
      {afterFailure && (
        <Notice tone="bad" icon={CircleAlert} title="This story fails to play in the working tree">
          {detail(afterFailure)}
        </Notice>
      )}
      {beforeFailure && (
        <Notice tone="warn" icon={CircleAlert} title={`This story failed to play at ${baseRef}`}>
          {detail(beforeFailure)}
        </Notice>
      )}
      {outdated && (
        <Notice
          tone="calm"
          icon={History}
          title={`Earlier captures were ${outdated.decision}, and these are different`}
        >
          {outdated.note && <p>“{outdated.note}”</p>}
        </Notice>
      )}
    </>
  );
}
