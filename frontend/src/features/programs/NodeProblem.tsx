import { useQuery } from "@tanstack/react-query";
import { instanceQuery } from "@/api/queries";
import type { Program } from "@/api/types";

/** Why an installed program cannot run, and what to do about it. */
export function NodeProblem({ program }: { program: Program }) {
  // Node.js is installed outside the app, so coming back to it is the moment to look again.
  useQuery({ ...instanceQuery, refetchOnWindowFocus: "always" });
  return (
    <>
      <p>{program.problem}</p>
      <NodeAdvice />
    </>
  );
}

export function NodeAdvice() {
  return (
    <p>
      Get a current Node.js from{" "}
      <a href="https://nodejs.org" target="_blank" rel="noreferrer" className="link">
        nodejs.org
      </a>{" "}
      or your package manager.
    </p>
  );
}
