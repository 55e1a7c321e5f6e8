import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Clipped } from "@/ui/Clipped";
import { Badge, type BadgeTone } from "@/ui/marks";
import { Progress } from "./Progress";

interface Props {
  title: string;
  status: { name: string; tone: BadgeTone };
  progress: ComponentProps<typeof Progress>["of"];
  /** Any number of Facts. */
  children: ReactNode;
}

/** The top of a project's or a goal's page. */
export function Heading({ title, status, progress, children }: Props) {
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h1 className="min-w-0 text-xl font-semibold max-sm:text-lg">
          <bdi>{title}</bdi>
        </h1>
        <Badge tone={status.tone}>{status.name}</Badge>
        <span className="ml-auto">
          <Progress of={progress} />
        </span>
      </div>
      <ul className="flex flex-wrap gap-x-4 gap-y-1 text-muted empty:hidden">{children}</ul>
    </div>
  );
}

export function Fact({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <li className="flex min-h-6 max-w-full items-center gap-1.5">
      <Icon className="size-3.5" />
      <Clipped>{children}</Clipped>
    </li>
  );
}
