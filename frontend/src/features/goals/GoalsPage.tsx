import { useQuery } from "@tanstack/react-query";
import { Plus, Target } from "lucide-react";
import { useState } from "react";
import { useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Column, Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { GoalDialog } from "./GoalDialog";
import { GoalTree } from "./GoalTree";
import { goalsBelow, goalsQuery } from "./goals";

export function GoalsPage() {
  const goals = useQuery(goalsQuery(useCompany().id));
  const [creating, setCreating] = useState(false);
  const create = () => setCreating(true);
  return (
    <Page
      title="Goals"
      actions={
        <Button size="small" icon={Plus} onClick={create}>
          New goal
        </Button>
      }
    >
      <Column>
        <Loaded query={goals} what="the goals">
          {(all) =>
            all.length > 0 ? (
              <GoalTree goals={goalsBelow(all, null)} />
            ) : (
              <Empty
                icon={Target}
                title="No goals yet"
                action={
                  <Button variant="primary" onClick={create}>
                    Set the first goal
                  </Button>
                }
              >
                A goal says what the work is for. Agents read it before they start on a task.
              </Empty>
            )
          }
        </Loaded>
      </Column>
      {creating && <GoalDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}
