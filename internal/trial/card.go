package trial

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

// resumedByAccount is the wake that connecting an account writes. A message or a retry writes another.
const resumedByAccount = "ai_connection_available"

func cardsThatAre(status string, task Task) []Card {
	return where(task.Cards, func(card Card) bool { return card.Status == status })
}

func (s *story) raiseCard(ctx context.Context) (err error) {
	if s.review, err = s.assign(ctx, s.reviewer, reviewTitle, reviewRequest(s.writing)); err != nil {
		return err
	}
	err = s.await(ctx, s.review, func(task Task, _ []Task) (_ bool, err error) {
		if s.review, err = s.withThread(ctx, task); err != nil {
			return false, err
		}
		if len(s.review.Cards) > 0 || task.Wait.Kind == "account" || task.Status == "done" {
			return true, nil
		}
		return false, s.follow(task, s.reviewer)
	})
	if err != nil {
		return err
	}
	if len(s.review.Cards) != 1 {
		return fmt.Errorf("%s has %d cards", s.review.Identifier, len(s.review.Cards))
	}
	card := s.review.Cards[0]
	// A person may have answered it already.
	if card.Status != "pending" && !s.attended {
		return fmt.Errorf("the card is %s", card.Status)
	}
	if asks := card.Payload; asks.Purpose != "ai" || asks.Provider != s.other.provider || asks.RequestingAgentID != s.reviewer.ID {
		return fmt.Errorf("the card does not ask for an %s account for %s", s.other.provider.Name(), s.reviewer.Name)
	}
	return nil
}

func (s *story) fixCard(ctx context.Context) error {
	if !s.attended {
		if err := s.answerCard(ctx, s.review.Cards[0]); err != nil {
			return err
		}
	}
	err := s.await(ctx, s.review, func(task Task, _ []Task) (bool, error) {
		task, err := s.withThread(ctx, task)
		if accepted := cardsThatAre("accepted", task); err != nil || len(accepted) > 0 {
			s.review = task
			return true, err
		}
		switch {
		case !s.attended || task.Status == "done":
			return false, errors.New("the card was not accepted")
		case task.Wait.Kind != "account":
			return false, s.follow(task, s.reviewer)
		}
		s.show(NeedsYou, fmt.Sprintf("%s has no %s account. Connect the sample key in the card on %s.", s.reviewer.Name, s.other.provider.Name(), task.Identifier))
		return false, nil
	})
	if err != nil {
		return err
	}
	s.secondAccount = cardsThatAre("accepted", s.review)[0].Result.ConnectionID
	list, err := s.accounts(ctx)
	if err != nil {
		return err
	}
	index := slices.IndexFunc(list.Connections, func(account Account) bool { return account.ID == s.secondAccount })
	if index < 0 {
		return errors.New("the card names an account that the company does not have")
	}
	return usable(list.Connections[index], s.other.provider)
}

// answerCard makes the request that the card itself would.
func (s *story) answerCard(ctx context.Context, card Card) error {
	if existing := s.credential(s.other.provider).AccountID; existing != "" {
		return s.client.change(ctx, http.MethodPost, "/connection-intents/"+card.ID+"/complete", object{"connectionId": existing}, nil)
	}
	account := s.newAccount(s.other.provider)
	account["interactionId"] = card.ID
	return s.client.change(ctx, http.MethodPost, s.route("/ai-connections"), account, nil)
}

func (s *story) checkResumed(ctx context.Context) error {
	if err := s.awaitDone(ctx, s.review, s.reviewer); err != nil {
		return err
	}
	runs, err := s.runs(ctx, s.review)
	if err != nil {
		return err
	}
	runs = where(runs, func(run Run) bool { return run.Context.Account.ID != "" })
	if len(runs) == 0 {
		return fmt.Errorf("%s was finished with no run", s.review.Identifier)
	}
	// A person is free to write or to retry while the task waits for a program, say.
	if reason := runs[0].Context.WakeReason; reason != resumedByAccount && !s.attended {
		return fmt.Errorf("it was woken by %s", reason)
	}
	return nil
}

func (s *story) checkOneCardAccepted(ctx context.Context) error {
	task, err := s.withThread(ctx, s.review)
	if accepted, pending := len(cardsThatAre("accepted", task)), len(cardsThatAre("pending", task)); err == nil && (accepted != 1 || pending != 0) {
		return fmt.Errorf("%s has %d accepted and %d pending", task.Identifier, accepted, pending)
	}
	return err
}
