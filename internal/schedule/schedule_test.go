package schedule_test

import (
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/schedule"
)

func parse(t testing.TB, expression, zone string) schedule.Schedule {
	t.Helper()
	parsed, err := schedule.Parse(expression, zone)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func moment(t testing.TB, text string) time.Time {
	t.Helper()
	parsed, err := time.Parse("2006-01-02T15:04Z07:00", text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestFirings(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ expression, zone, after, want string }{
		"a skipped time fires as the clocks jump": {"30 2 * * *", "America/New_York", "2026-03-07T03:00-05:00", "2026-03-08T03:00-04:00 2026-03-09T02:30-04:00"},
		"a skipped hour fires once":               {"*/20 2 * * *", "Europe/Berlin", "2026-03-29T00:00+01:00", "2026-03-29T03:00+02:00 2026-03-30T02:00+02:00"},
		"a repeated time fires once":              {"30 1 * * *", "America/New_York", "2026-11-01T00:00-04:00", "2026-11-01T01:30-04:00 2026-11-02T01:30-05:00"},
		"nor from within the repeat":              {"30 1 * * *", "Europe/London", "2026-10-25T01:10Z", "2026-10-26T01:30Z"},
		"hourly through the repeat":               {"0 * * * *", "Europe/Berlin", "2026-10-25T01:30+02:00", "2026-10-25T02:00+02:00 2026-10-25T03:00+01:00"},
		"a skipped midnight":                      {"@daily", "America/Santiago", "2024-09-07T12:00-04:00", "2024-09-08T01:00-03:00 2024-09-09T00:00-03:00"},
		"a jump of half an hour":                  {"15 2 * * *", "Australia/Lord_Howe", "2026-10-04T00:00+10:30", "2026-10-04T02:30+11:00 2026-10-05T02:15+11:00"},
		"a skipped day":                           {"0 9 * * *", "Pacific/Apia", "2011-12-29T10:00-10:00", "2011-12-31T00:00+14:00 2011-12-31T09:00+14:00"},
		"a leap day eight years off":              {"0 0 29 2 *", "UTC", "2096-03-01T00:00Z", "2104-02-29T00:00Z"},
		"seven is Sunday":                         {"0 9 * * 6-7", "Asia/Kathmandu", "2026-03-11T00:00Z", "2026-03-14T09:00+05:45 2026-03-15T09:00+05:45 2026-03-21T09:00+05:45"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			times, at := parse(t, c.expression, c.zone), moment(t, c.after)
			for want := range strings.FieldsSeq(c.want) {
				if at = times.Next(at); !at.Equal(moment(t, want)) {
					t.Fatalf("got %v, want %s", at.In(times.Zone()), want)
				}
			}
		})
	}
}

func TestADailyScheduleFiresOnceOnEveryDayOfTheYear(t *testing.T) {
	t.Parallel()
	for _, zone := range []string{"America/New_York", "Europe/London", "Europe/Dublin", "America/Havana", "Australia/Lord_Howe", "Africa/Casablanca", "Antarctica/Troll"} {
		for _, clock := range []string{"0 0", "30 0", "0 1", "45 1", "0 2", "15 2", "0 3", "30 23"} {
			times := parse(t, clock+" * * *", zone)
			day := time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
			at := time.Date(2025, time.December, 31, 23, 59, 0, 0, times.Zone())
			for ; day.Year() == 2026; day = day.AddDate(0, 0, 1) {
				if at = times.Next(at); at.In(times.Zone()).Format(time.DateOnly) != day.Format(time.DateOnly) {
					t.Fatalf("%s in %s fired at %v for %v", clock, zone, at.In(times.Zone()), day)
				}
			}
		}
	}
}

func TestWords(t *testing.T) {
	t.Parallel()
	for expression, want := range map[string]string{
		"* * * * *":          "Every minute",
		"*/15 * * * *":       "Every 15 minutes",
		"*/25 * * * *":       "Every hour at :00, :25 and :50",
		"@hourly":            "Every hour",
		"5 */2 * * *":        "Every 2 hours at :05",
		"0 9-17 * * 1-5":     "Every hour from 09:00 to 17:00, every weekday",
		"*/10 9,14-15 * * *": "Every 10 minutes from 09:00 to 09:50 and from 14:00 to 15:50",
		" 0  9,17 * * * ":    "Every day at 09:00 and 17:00",
		"0 9 * * MON-FRI":    "Every weekday at 09:00",
		"0 9 * * mon-sun":    "Every day at 09:00",
		"30 8 * * 7,3":       "Every Wednesday and Sunday at 08:30",
		"0 9 1,22 * *":       "On the 1st and 22nd of the month at 09:00",
		"0 9 13 * 5":         "On the 13th of the month and every Friday at 09:00",
		"0 9 1-31 * 5":       "Every day at 09:00",
		"0 9 * 6-8 *":        "Every day in June to August at 09:00",
		"@yearly":            "On the 1st of January at 00:00",
	} {
		if got := parse(t, expression, "UTC").String(); got != want {
			t.Errorf("%q reads %q, want %q", expression, got, want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ expression, zone, want string }{
		{"", "UTC", "This has 0"},
		{"0 0 9 * * *", "UTC", "This has 6"},
		{"@every 1s", "UTC", "five fields"},
		{"TZ=UTC * * * *", "UTC", "The minute cannot"},
		{", * * * *", "UTC", "The minute cannot"},
		{"*/0 * * * *", "UTC", "The minute cannot"},
		{"0 24 * * *", "UTC", `The hour cannot be "24"`},
		{"0 9 L * *", "UTC", "The day of the month cannot"},
		{"0 9 * * 8", "UTC", "The day of the week cannot"},
		{"0 9 30 2 *", "UTC", "never fire"},
		{"0 9 * * *", "Mars/Olympus", "not a time zone"},
		{"0 9 * * *", "Local", "not a time zone"},
	} {
		if _, err := schedule.Parse(c.expression, c.zone); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q in %s gave %v, want %q", c.expression, c.zone, err, c.want)
		}
	}
}

// Whatever is accepted has words, and a next firing that is found in bounded time.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"*/5 1-3 * * 7", "0 0 29 2 ?", "1/9223372036854775807 * * * *", "0 0 * * 0-7/3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		times, err := schedule.Parse(expression, "Europe/London")
		if now := moment(t, "2026-10-25T00:30Z"); err == nil && (times.String() == "" || !times.Next(now).After(now)) {
			t.Fatalf("%q has no words or no next firing", expression)
		}
	})
}

func BenchmarkAMonthOfMissedMinutes(b *testing.B) {
	times, first := parse(b, "* * * * *", "Europe/London"), moment(b, "2026-03-01T00:00Z")
	for b.Loop() {
		times.Due(first, first.AddDate(0, 1, 0), 26)
	}
}
