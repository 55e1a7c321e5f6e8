import { useState, useSyncExternalStore } from "react";
import { useShortcut } from "@/ui/keyboard";
import { useDebounced } from "@/ui/useDebounced";
import type { Entry } from "../catalog";
import type { Report, Theme } from "../report";
import { Canvas } from "./Canvas";
import type { Check } from "./Frame";
import { Inspector } from "./Inspector";
import type { Place } from "./place";
import { Toolbar } from "./Toolbar";

const darkness = matchMedia("(prefers-color-scheme: dark)");

function useSystemTheme(): Theme {
  return useSyncExternalStore(
    (notify) => {
      darkness.addEventListener("change", notify);
      return () => darkness.removeEventListener("change", notify);
    },
    () => (darkness.matches ? "dark" : "light"),
  );
}

/** What the frames have said about one story. Checks are by frame. */
interface Heard {
  id: string;
  report?: Report;
  checks: Record<number, Check | undefined>;
}

interface Props {
  story: Entry;
  place: Place;
  go: (change: Place) => void;
}

/** One story with its tools around it. */
export function Workbench({ story, place, go }: Props) {
  const system = useSystemTheme();
  const look = place.theme ?? system;
  const themes: Theme[] = look === "both" ? ["light", "dark"] : [look];
  const [take, setTake] = useState(0);
  const replay = () => setTake(take + 1);
  useShortcut(["r"], replay);

  // A story is loaded only once the keys have stopped, whether they move through the tree or type an arg.
  const wanted = JSON.stringify([story.id, place.args]);
  const steady = useDebounced(wanted) === wanted;

  const nothing: Heard = { id: story.id, checks: {} };
  const [last, setHeard] = useState(nothing);
  const about = (heard: Heard) => (heard.id === story.id ? heard : nothing);
  const { report, checks } = about(last);

  return (
    <>
      <Toolbar story={story} place={place} look={look} go={go} />
      <Canvas
        story={story}
        args={place.args}
        viewport={place.viewport}
        themes={themes}
        take={steady ? `${wanted} ${take}` : undefined}
        onReport={(next) => setHeard((heard) => ({ ...about(heard), report: next }))}
        onCheck={(frame, check) =>
          setHeard((heard) => ({ ...about(heard), checks: { ...about(heard).checks, [frame]: check } }))
        }
      />
      <Inspector
        story={story}
        report={report}
        checks={themes.map((_, frame) => checks[frame])}
        args={place.args ?? ""}
        onArgs={(args) => go({ id: story.id, args })}
        onReplay={replay}
      />
    </>
  );
}
