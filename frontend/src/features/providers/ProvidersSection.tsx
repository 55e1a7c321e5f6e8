import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { providersQuery } from "@/api/queries";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { List, Section } from "@/ui/Page";
import { Loaded, Nothing } from "@/ui/states";
import { EndpointForm } from "./EndpointForm";
import { EndpointRow } from "./EndpointRow";

/** The endpoints that the user has added. */
export function ProvidersSection() {
  const endpoints = useQuery({ ...providersQuery, select: (all) => all.filter(({ source }) => source === "endpoint") });
  const [adding, setAdding] = useState(false);
  const close = () => setAdding(false);
  return (
    <Section
      title="Providers"
      description="Your own endpoints, for OpenCode agents in every company."
      action={
        <Button size="small" icon={Plus} onClick={() => setAdding(true)}>
          Add endpoint
        </Button>
      }
    >
      <Loaded query={endpoints} what="the providers">
        {(all) =>
          all.length === 0 ? (
            <Nothing>Add Ollama, llama.cpp or any other server that speaks OpenAI’s API.</Nothing>
          ) : (
            <List>
              {all.map((endpoint) => (
                <EndpointRow key={endpoint.id} endpoint={endpoint} />
              ))}
            </List>
          )
        }
      </Loaded>
      {adding && (
        <Dialog title="Add an endpoint" frame="medium" onClose={close}>
          <EndpointForm onDone={close} onCancel={close} />
        </Dialog>
      )}
    </Section>
  );
}
