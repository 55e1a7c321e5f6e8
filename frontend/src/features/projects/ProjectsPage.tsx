import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Folder, Plus } from "lucide-react";
import { useState } from "react";
import { projectsQuery } from "@/api/queries";
import { useCompany, usePrefix } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Column, Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { ProjectDialog } from "./ProjectDialog";
import { ProjectList } from "./ProjectList";

export function ProjectsPage() {
  const projects = useQuery(projectsQuery(useCompany().id));
  const params = usePrefix();
  const navigate = useNavigate();
  const [creating, setCreating] = useState(false);
  const create = () => setCreating(true);
  return (
    <Page
      title="Projects"
      actions={
        <Button size="small" icon={Plus} onClick={create}>
          New project
        </Button>
      }
    >
      <Column>
        <Loaded query={projects} what="the projects">
          {(all) => {
            const current = all.filter(({ archivedAt }) => !archivedAt);
            const archived = all.filter(({ archivedAt }) => archivedAt);
            return (
              <>
                {current.length > 0 ? (
                  <ProjectList projects={current} />
                ) : (
                  <Empty
                    icon={Folder}
                    title={archived.length > 0 ? "No current projects" : "No projects yet"}
                    action={
                      <Button variant="primary" onClick={create}>
                        Start a project
                      </Button>
                    }
                  >
                    A project gathers tasks, and gives agents a folder to do them in.
                  </Empty>
                )}
                {archived.length > 0 && (
                  <Section title="Archived">
                    <ProjectList projects={archived} />
                  </Section>
                )}
              </>
            );
          }}
        </Loaded>
      </Column>
      {creating && (
        <ProjectDialog
          onSaved={(projectId) => navigate({ to: "/$prefix/projects/$projectId", params: { ...params, projectId } })}
          onClose={() => setCreating(false)}
        />
      )}
    </Page>
  );
}
