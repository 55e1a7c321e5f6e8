import { ArrowLeft, Search, Shapes } from "lucide-react";
import { type ComponentProps, useRef } from "react";
import { arrowStep, isEnter, useShortcut } from "@/ui/keyboard";
import { Kbd } from "@/ui/marks";
import { wayBack } from "./place";
import { StoryTree, type TreeHandle } from "./StoryTree";

interface Props extends Omit<ComponentProps<typeof StoryTree>, "unfolded" | "ref"> {
  text: string;
  onSearch: (text: string) => void;
}

export function Sidebar({ text, onSearch, ...treeProps }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const tree = useRef<TreeHandle>(null);
  const back = wayBack();
  const { length } = treeProps.stories;
  useShortcut(["/", "mod+k"], () => {
    field.current?.focus();
    field.current?.select();
  });

  return (
    <nav aria-label="Gallery" className="flex h-full flex-col pt-3.5">
      <div className="space-y-2.5 px-2.5 pb-2">
        <p className="flex h-9 items-center gap-2 px-1.5 font-semibold">
          <span className="grid size-6 place-items-center rounded-[28%] bg-accent text-white">
            <Shapes className="size-3.5" />
          </span>
          Fixture gallery
        </p>
        <label className="card flex h-8 items-center gap-2 rounded-md px-2 -outline-offset-1 outline-accent-ink focus-within:outline-2">
          <Search className="size-3.5 text-muted" />
          <input
            ref={field}
            aria-label="Search stories"
            placeholder="Search stories"
            spellCheck={false}
            value={text}
            onChange={(event) => onSearch(event.target.value)}
            onKeyDown={(event) => {
              if (event.key === "Escape") text ? onSearch("") : tree.current?.enter();
              if (arrowStep(event) !== 1 && !isEnter(event)) return;
              event.preventDefault();
              tree.current?.enter();
            }}
            className="w-0 flex-1 outline-none"
          />
          <Kbd>/</Kbd>
        </label>
      </div>
      {length > 0 ? (
        <StoryTree key={text} ref={tree} unfolded={text.trim() !== ""} {...treeProps} />
      ) : (
        <p className="flex-1 px-4 py-5 text-muted">No story matches “{text.trim()}”.</p>
      )}
      <div className="mx-2.5 space-y-1 border-t py-2.5">
        {back && (
          <a
            href={back}
            className="flex h-7.5 items-center gap-2 rounded-md px-1.5 font-medium text-soft hover:bg-hover"
          >
            <ArrowLeft className="text-muted" /> Back to the app
          </a>
        )}
        <p className="flex items-center gap-1 px-1.5 text-xs text-muted">
          <span role="status" className="flex-1">
            {length === 1 ? "1 story" : `${length} stories`}
          </span>
          <Kbd>J</Kbd> <span className="mr-1.5">next</span> <Kbd>K</Kbd> previous
        </p>
      </div>
    </nav>
  );
}
