package run

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestWaitingForTheUserDoesNotCountAgainstTheTimeLimit(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, limit, release := limitTime(t.Context(), time.Minute)
		defer release()
		time.Sleep(20 * time.Second)
		resumeFirst := limit.suspend()
		time.Sleep(time.Hour)
		resumeSecond := limit.suspend()
		resumeFirst()
		time.Sleep(time.Hour)
		resumeSecond()
		<-ctx.Done()
		if took := time.Since(start); took != 2*time.Hour+time.Minute || !errors.Is(context.Cause(ctx), errTimedOut) {
			t.Errorf("it ended after %s with %v", took, context.Cause(ctx))
		}
	})
}
