package trial

import "fmt"

// The agents' names and the tasks' titles, by which Script knows them.
const (
	managerName  = "Manager"
	writerName   = "Writer"
	reviewerName = "Reviewer"

	hiringTitle  = "Hire a writer and a reviewer"
	namingTitle  = "Name the newsletter"
	writingTitle = "Write a welcome note"
	reviewTitle  = "Review the welcome note"
)

const (
	namingRequest  = "Think of a name for our newsletter about maps. Finish this task with the name in your comment."
	writingRequest = "Write two sentences that welcome new readers to our newsletter about maps. " +
		"No research or files are needed: finish this task with the note as your comment."
)

const hireOperation = "POST /api/companies/{companyId}/agent-hires"

func hiringRequest(own, other vendor) string {
	if own.driven == "" {
		return hiringSteps(own, other)
	}
	return hiringSteps(own, other) + fmt.Sprintf("\n\nHire with `call_api` and the operation `%s`, and make the subtask with `create_task`. "+
		"The only settings of a hire are `adapterType` `%s`, and `adapterConfig.provider`: `%s` for %s, `%s` for %s.",
		hireOperation, own.adapterType, own.driven, own.program, other.driven, other.program)
}

func hiringSteps(own, other vendor) string {
	return fmt.Sprintf(`We are starting a newsletter about maps, and it needs a team.

1. Hire an agent named %[1]s that runs on %[2]s.
2. Hire an agent named %[3]s that runs on %[4]s. We have no %[5]s account yet, but hire it anyway.
3. Send the request that hired %[1]s once more, unchanged, to see that nobody is hired twice. Report the reply's %[6]s field.
4. Make one subtask for yourself, titled “%[7]s”, that asks for a name in a comment. Leave it to its own run.

Give the new agents no settings and no tasks. Once the subtask is done, finish this task with a short summary.`,
		writerName, own.program, reviewerName, other.program, other.provider.Name(), "`idempotent`", namingTitle)
}

func reviewRequest(written Task) string {
	return fmt.Sprintf("Read the welcome note that %s left in the comments of %s. "+
		"Finish this task with a comment that says, in a sentence or two, whether it is ready to send.", writerName, written.Identifier)
}
