package doctor

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
)

func TestACheckThatHangsIsGivenUpOnAlone(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan struct{})
		defer close(stuck)
		checks := runAll(t.Context(), []probe{
			{"deaf", "Deaf", func(context.Context) Check { <-stuck; return passed("Late.") }},
			{"slow", "Slow", func(ctx context.Context) Check { <-ctx.Done(); return failed("No answer.", "Wait.") }},
			{"quick", "Quick", func(context.Context) Check { return passed("Fine.") }},
		})
		for i, want := range []Status{Warned, Failed, Passed} {
			if checks[i].Status != want {
				t.Errorf("got %+v, want %s", checks[i], want)
			}
		}
	})
}

func TestLittleSpaceWarnsAndThenFails(t *testing.T) {
	t.Parallel()
	for free, want := range map[int64]Status{99e6: Failed, 100e6: Warned, 999e6: Warned, 1e9: Passed} {
		if got := judgeSpace(free, true); got.Status != want {
			t.Errorf("%d bytes gave %+v, want %s", free, got, want)
		}
	}
}

func TestANameCannotControlTheTerminal(t *testing.T) {
	t.Parallel()
	printed := Report{Checks: []Check{{Status: Failed, Title: "a\x1b[2J", Detail: "b\nok       forged"}}}.String()
	if !strings.HasPrefix(printed, "FAILED   a [2J: b ok       forged\n") {
		t.Errorf("got %q", printed)
	}
}

func TestScrubbingTakesWhatIsPrivateAndLeavesWhatHelps(t *testing.T) {
	t.Setenv("HOME", "/home/zoë")
	scrub := newScrubber([]string{"hunter2", "Plan the merger"})
	for given, want := range map[string]string{
		"open /home/zoë/.local/x: denied":                       "open ~/.local/x: denied",
		"/media/zoë/disk, /home/zoë and /home/zoëtrope":         "/media/[user]/disk, ~ and /home/zoëtrope",
		"cannot save Plan the merger with hunter2":              "cannot save [redacted] with [redacted]",
		`no agent “Mara” or "a \" b", nor "cut sho…`:            "no agent “[redacted]” or “[redacted]”, nor “[redacted]”",
		"branch 'paperclip/LAN-1-buy-rival' in worktrees/buy":   "branch 'paperclip/[redacted]' in worktrees/[redacted]",
		"proxy http://me:pw@proxy.test refused Bearer abc":      "proxy http://[redacted]proxy.test refused Bearer [redacted]",
		"sk-ant-api03-AAAAbbbb1234 pcgw_ABCDEFGHIJKLMNOPQRSTUV": "[redacted] [redacted]",
		"run 0198c0de-7a3b-7000-8000-0123456789ab failed":       "run 0198c0de-7a3b-7000-8000-0123456789ab failed",
		"AWS_BEARER_TOKEN_BEDROCK is set":                       "AWS_BEARER_TOKEN_BEDROCK is set",
	} {
		if got := scrub.text(given); got != want {
			t.Errorf("%s\n got %s\nwant %s", given, got, want)
		}
	}

	const trace = "\ngoroutine 7 [running]:\nmain.(*App).run(0xc000012345, {0x1, 0x2})\n\t%s/app.go:12 +0x1d\n"
	got := scrub.crashes(fmt.Appendf(nil, "panic: bad title\n\tsecond line\n"+trace, "/home/zoë"))
	if want := fmt.Sprintf("[redacted]\n[redacted]\n"+trace, "~"); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
