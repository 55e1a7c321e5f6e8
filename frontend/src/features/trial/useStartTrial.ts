import { useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { api, reply } from "@/api/client";
import { instanceQuery } from "@/api/queries";
import { useAction } from "@/api/useAction";

/** Starts the story in a simulated company and goes there, or first to where its programs are installed. */
export function useStartTrial() {
  const client = useQueryClient();
  const navigate = useNavigate();
  return useAction(
    async () => {
      const { programs } = await client.fetchQuery({ ...instanceQuery, staleTime: 0 });
      return programs.every(({ path }) => path) ? reply(api.POST("/api/trials", { body: {} })) : null;
    },
    {
      onDone: (trial) =>
        navigate(trial ? { to: "/$prefix/issues", params: { prefix: trial.issuePrefix } } : { to: "/try-it" }),
    },
  );
}
