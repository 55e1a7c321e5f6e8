package app_test

import "testing"

func TestTheStoryPlaysOnTheNativeRunnerWithEitherManager(t *testing.T) {
	t.Parallel()
	c := newConsole(t, "trial", "--runner", "native").start()
	output := c.ends(0)
	for _, words := range []string{"Claude as the manager, on the native runner", "Codex as the manager, on the native runner", "✓ The manager hired through call_api"} {
		contains(t, output, words)
	}
	found, page := c.evidence()
	has(t, found, object{"state": "passed", "stories.#.runner": `["native","native"]`, "stories.#.agents.0.adapterConfig.provider": `["acpx","codex"]`})
	for _, story := range found.Get("stories").Array() {
		has(t, story, object{
			"agents.#": 3, `tasks.#(status=="done")#|#`: 4, `runs.#(status=="succeeded")#|#`: 5, `runs.#(runtimeMode!="native")#|#`: 0,
			"runs.0.resultJson.nativeResult.reportedWorkDisposition": "yielded", "tasks.#.comments.#": "[2,1,1,2]",
		})
	}
	contains(t, page, "<td>Claude Code</td>")
}
