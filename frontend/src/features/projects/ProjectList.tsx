import { Link } from "@tanstack/react-router";
import { Folder, FolderGit2 } from "lucide-react";
import type { Project } from "@/api/types";
import { usePrefix } from "@/features/company/context";
import { Clipped } from "@/ui/Clipped";
import { Badge } from "@/ui/marks";
import { List } from "@/ui/Page";
import { Progress } from "./Progress";
import { PROJECT_STATUSES } from "./vocabulary";

export function ProjectList({ projects }: { projects: Project[] }) {
  const params = usePrefix();
  return (
    <List>
      {projects.map((project) => {
        const Icon = project.useWorktrees ? FolderGit2 : Folder;
        const status = PROJECT_STATUSES[project.status];
        return (
          <li key={project.id}>
            <Link
              to="/$prefix/projects/$projectId"
              params={{ ...params, projectId: project.id }}
              className="row gap-3 px-4 py-2.5"
            >
              <Icon className="text-muted" />
              <span className="min-w-0 flex-1">
                <Clipped className="block font-medium">{project.name}</Clipped>
                <Clipped className="block text-muted">{project.primaryWorkspace?.cwd ?? "No folder"}</Clipped>
              </span>
              <span className="flex max-sm:hidden">
                <Badge tone={status.tone}>{status.name}</Badge>
              </span>
              <span className="flex justify-end sm:min-w-26">
                <Progress of={project} />
              </span>
            </Link>
          </li>
        );
      })}
    </List>
  );
}
