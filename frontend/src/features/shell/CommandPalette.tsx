import { Search } from "lucide-react";
import { useId, useState } from "react";
import { Clipped } from "@/ui/Clipped";
import { Modal, ModalTitle } from "@/ui/Dialog";
import { arrowStep, isEnter, wrapIndex } from "@/ui/keyboard";
import { ListOption } from "@/ui/ListOption";
import { type Command, useCommands } from "./useCommands";

export function CommandPalette({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState("");
  const [cursor, setCursor] = useState(0);
  const { commands, searching, error } = useCommands(text.trim());
  const listId = useId();
  const active = Math.min(cursor, commands.length - 1);

  function run(command: Command | undefined) {
    if (!command) return;
    onClose();
    command.run();
  }

  return (
    <Modal frame="wide" onClose={onClose}>
      <ModalTitle className="sr-only">Command palette</ModalTitle>
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="text-muted" />
        <input
          role="combobox"
          aria-label="Search or run a command"
          aria-expanded={commands.length > 0}
          aria-controls={listId}
          aria-activedescendant={commands.length > 0 ? `${listId}-${active}` : undefined}
          placeholder="Search, or run a command…"
          value={text}
          onChange={(event) => {
            setText(event.target.value);
            setCursor(0);
          }}
          onKeyDown={(event) => {
            const step = arrowStep(event);
            if (step === 0 && !isEnter(event)) return;
            event.preventDefault();
            if (step === 0) run(commands[active]);
            else setCursor(wrapIndex(active + step, commands.length));
          }}
          className="h-12 min-w-0 flex-1 text-base outline-none"
        />
      </div>
      <div
        id={listId}
        role="listbox"
        aria-label="Results"
        className="max-h-[min(24rem,60vh)] scroll-py-1.5 overflow-y-auto p-1.5 empty:hidden"
      >
        {commands.map((command, index) => (
          <ListOption
            key={command.key ?? command.note + command.label}
            id={`${listId}-${index}`}
            active={index === active}
            onPoint={() => setCursor(index)}
            onChoose={() => run(command)}
          >
            <span aria-hidden className="grid w-4.5 place-items-center text-muted">
              {command.icon}
            </span>
            {command.view ?? <Clipped className="flex-1">{command.label}</Clipped>}
            <span className="shrink-0 text-xs text-muted">{command.note}</span>
          </ListOption>
        ))}
      </div>
      {(error || commands.length === 0) && (
        <p role="status" className={`px-4 py-6 text-center ${error ? "text-bad" : "text-muted"}`}>
          {error ? `Couldn’t search tasks. ${error.message}` : searching ? "Searching…" : "Nothing matches."}
        </p>
      )}
    </Modal>
  );
}
