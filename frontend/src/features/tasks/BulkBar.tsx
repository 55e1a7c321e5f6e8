import { useQuery } from "@tanstack/react-query";
import { CircleDashed, CircleUserRound, Folder, FolderMinus, Signal, Tag, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { projectsQuery } from "@/api/queries";
import { useCompany, useStaff } from "@/features/company/context";
import { LabelPicker } from "@/features/labels/LabelPicker";
import { Button, IconButton } from "@/ui/Button";
import { FormError } from "@/ui/Form";
import { plural } from "@/ui/format";
import { useShortcut } from "@/ui/keyboard";
import { loadingNote, Picker } from "@/ui/Picker";
import { useToast } from "@/ui/Toasts";
import { agentChoices, type Choice, priorityChoices, projectChoices, statusChoices } from "./choices";
import { type BulkChange, useBulkChange } from "./useBulkChange";
import type { Browsing } from "./VirtualTasks";

type Field = "Status" | "Priority" | "Assignee" | "Project" | "Labels";

interface Props extends Pick<Browsing, "selection" | "cursor"> {
  onSelectAll: () => void;
}

/** Changes the selected tasks. Its shortcuts select the task under the cursor when there is none. */
export function BulkBar({ selection, cursor, onSelectAll }: Props) {
  const { tasks } = selection;
  const toast = useToast();
  const staff = useStaff();
  const [open, setOpen] = useState<Field>();
  const projects = useQuery({ ...projectsQuery(useCompany().id), enabled: open === "Project" });

  function finish() {
    selection.clear();
    cursor.moveTo(cursor.at);
  }

  const action = useBulkChange(
    (changed, { addLabelIds, removeLabelIds }) => {
      // Labels are often changed several in a row.
      if (addLabelIds || removeLabelIds) return selection.add(changed);
      toast({
        tone: "good",
        content: `Changed ${changed.length === 1 ? changed[0]?.identifier : plural(changed.length, "task")}.`,
      });
      finish();
    },
    { inline: true },
  );
  const [tried, setTried] = useState("");
  const which = tasks.map(({ id }) => id).join();

  function apply(change: BulkChange) {
    setTried(which);
    action.run({ tasks, change });
  }

  function openByKey(field: Field) {
    const target = cursor.at && cursor.task.current;
    if (tasks.length === 0 && target) selection.add([target]);
    if (tasks.length > 0 || target) setOpen(field);
  }
  useShortcut(["s"], () => openByKey("Status"));
  useShortcut(["p"], () => openByKey("Priority"));
  useShortcut(["a"], () => openByKey("Assignee"));
  useShortcut(["l"], () => openByKey("Labels"));
  useShortcut(tasks.length > 0 ? ["Escape"] : [], finish);
  if (tasks.length === 0) return null;

  const controls = (field: Field) => ({
    selfLabelled: true,
    open: open === field,
    onOpenChange: (next: boolean) => setOpen((current) => (next ? field : current === field ? undefined : current)),
  });
  const caption = (field: Field, icon: ReactNode) => (
    <>
      <span className="text-muted">{icon}</span>
      <span className="max-lg:sr-only">{field}</span>
    </>
  );
  const picker = <T extends string>(
    field: Field,
    icon: ReactNode,
    choices: Choice<T>[],
    change: (key: T) => BulkChange,
  ) => (
    <Picker
      label={field}
      placeholder={`Change ${field.toLowerCase()}...`}
      options={choices.map((choice) => ({ ...choice, onSelect: () => apply(change(choice.key)) }))}
      note={field === "Project" ? loadingNote(projects) : undefined}
      {...controls(field)}
    >
      {caption(field, icon)}
    </Picker>
  );
  const allHave = (id: string) => tasks.every(({ labelIds }) => labelIds.includes(id));

  return (
    <section
      aria-label="Selected tasks"
      aria-busy={action.busy}
      className="absolute inset-x-2 bottom-4 z-10 mx-auto flex w-fit items-center rounded-xl bg-raised p-1.5 shadow-float"
    >
      <div className="absolute inset-x-0 bottom-full mb-2 rounded-md shadow-float empty:hidden">
        <FormError error={tried === which ? action.error : null} />
      </div>
      <p role="status" className="px-2 font-medium whitespace-nowrap tabular-nums">
        {action.busy ? "Changing…" : `${tasks.length} selected`}
      </p>
      <Button variant="ghost" size="small" onClick={onSelectAll}>
        <span className="sr-only">Select </span>All
      </Button>
      <span className="mx-1 h-4 border-l border-line-strong" />
      {picker("Status", <CircleDashed />, statusChoices, (status) => ({ status }))}
      {picker("Priority", <Signal />, priorityChoices, (priority) => ({ priority }))}
      {picker(
        "Assignee",
        <CircleUserRound />,
        [...agentChoices(staff), { key: "", label: "No assignee", icon: <CircleUserRound className="mx-px" /> }],
        (id) => ({ assigneeAgentId: id || null, assigneeUserId: null, leaveBacklog: !!id }),
      )}
      {picker(
        "Project",
        <Folder />,
        [...projectChoices(projects.data ?? []), { key: "", label: "No project", icon: <FolderMinus /> }],
        (id) => ({ projectId: id || null }),
      )}
      <LabelPicker
        has={allHave}
        onToggle={(id) => apply(allHave(id) ? { removeLabelIds: [id] } : { addLabelIds: [id] })}
        {...controls("Labels")}
      >
        {caption("Labels", <Tag />)}
      </LabelPicker>
      <IconButton icon={X} label="Clear the selection" onClick={finish} />
    </section>
  );
}
