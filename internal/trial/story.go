package trial

import (
	"context"
	"fmt"
)

// chapter is a step as it is written: what it claims, and what to say once that has held.
type chapter struct {
	title, outcome string
	claims         []claim
}

// claim is checked after those before it, and may rely on what they found. Its check does
// whatever the board has to do for it, and waits for the agents.
type claim struct {
	text  string
	check func(context.Context) error
}

// outline is the story.
func (s *story) outline() []chapter {
	own, other := s.own.provider.Name(), s.other.provider.Name()
	return []chapter{
		{
			title:   "Set up a company",
			outcome: fmt.Sprintf("It has one %s account, and a manager on %s.", own, s.own.program),
			claims: []claim{
				{fmt.Sprintf("The company has an %s account and no other", own), s.connectFirstAccount},
				{fmt.Sprintf("Its manager runs on %s", s.own.program), s.appointManager},
			},
		},
		{
			title:   "The manager hires two agents",
			outcome: fmt.Sprintf("%s hired %s and %s, and made a subtask for itself.", managerName, writerName, reviewerName),
			claims: []claim{
				{"The manager finishes the hiring task", s.runHiring},
				{"It hired one agent of each provider", s.findHires},
				{"The activity log attributes both hires to the manager", s.checkAttribution},
				{"It made a subtask for itself", s.findSubtask},
			},
		},
		{
			title:   "Hires inherit a choice of account",
			outcome: fmt.Sprintf("%s uses the manager's account. %s was hired with none, and neither holds a key.", writerName, reviewerName),
			claims: []claim{
				{writerName + " has the same binding as the manager", s.checkInheritance},
				{fmt.Sprintf("%s is hired although %s has no account", reviewerName, other), s.checkHiredWithoutAccount},
				{"Neither hire holds a credential", s.checkNoCredential},
				{"Repeating a hire within one run made no second agent", s.checkRepeatedHire},
			},
		},
		{
			title:   "Work finishes on the original account",
			outcome: "Every run recorded the account and who is responsible for it.",
			claims: []claim{
				{"The manager finishes its subtask", func(ctx context.Context) error { return s.checkFinishedBy(ctx, s.naming, s.manager) }},
				{writerName + " finishes a task", s.runWriting},
				{"Each run records the original account and the responsible user", func(ctx context.Context) error {
					return s.checkRuns(ctx, s.firstAccount, s.hiring, s.naming, s.writing)
				}},
			},
		},
		{
			title:   "A missing account is fixed in the task",
			outcome: fmt.Sprintf("With the %s account connected, %s went on by itself and finished.", other, reviewerName),
			claims: []claim{
				{"A task for " + reviewerName + " shows exactly one pending connection card", s.raiseCard},
				{fmt.Sprintf("An %s account is connected inside the card", other), s.fixCard},
				{"The task resumes and finishes with no message and no retry", s.checkResumed},
				{"The completion comment is " + reviewerName + "'s", func(ctx context.Context) error { return s.checkFinishedBy(ctx, s.review, s.reviewer) }},
				{"Its run records the new account and the responsible user", func(ctx context.Context) error {
					return s.checkRuns(ctx, s.secondAccount, s.review)
				}},
				{"Exactly one card was accepted, and none is pending", s.checkOneCardAccepted},
			},
		},
	}
}
