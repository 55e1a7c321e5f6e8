// Package schedule reads cron expressions, finds their firings in a time zone, and says them in words.
package schedule

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // A computer need not have a zone database.

	"github.com/robfig/cron/v3"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Schedule is a set of wall-clock times in one time zone. Each fires exactly once: a time that
// the clocks skip fires as they jump, and a time that they repeat fires the first time round.
type Schedule struct {
	// spec is only ever asked about UTC, which stands in for a wall clock that never jumps.
	spec *cron.SpecSchedule
	zone *time.Location
}

var (
	fieldNames = []string{"minute", "hour", "day of the month", "month", "day of the week"}
	fieldHints = []string{"0 to 59", "0 to 23", "1 to 31", "1 to 12 or JAN to DEC", "0 to 7 or SUN to SAT"}
	shorthands = map[string]string{
		"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
		"@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
	}
	fieldSyntax = regexp.MustCompile(`^[A-Za-z0-9*?/-]+(,[A-Za-z0-9*?/-]+)*$`)
	toSunday    = regexp.MustCompile(`(?i)^([0-7]|mon|tue|wed|thu|fri|sat)-(?:7|sun)(?:/([1-7]))?$`)
	// leapEve is a date from which any day that ever comes is within the library's reach of five years.
	leapEve = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)
)

// Parse reads five cron fields, or a shorthand such as @daily, and the name of an IANA time zone.
func Parse(expression, timezone string) (Schedule, error) {
	zone, err := time.LoadLocation(timezone)
	if err != nil || timezone == "Local" {
		return Schedule{}, fault.New(fault.Refused, "%q is not a time zone. Use a name such as Europe/London or UTC.", text.Clip(timezone, 100))
	}
	fields := strings.Fields(cmp.Or(shorthands[strings.ToLower(strings.TrimSpace(expression))], expression))
	if len(fields) != len(fieldNames) {
		return Schedule{}, fault.New(fault.Refused,
			"A cron expression has five fields: minute, hour, day of the month, month and day of the week. This has %d.", len(fields))
	}
	written := slices.Clone(fields)
	fields[4] = sundayAsZero(fields[4])
	for i, field := range fields {
		alone := strings.Fields("* * * * *")
		alone[i] = field
		if !fieldSyntax.MatchString(field) || parse(alone) == nil {
			return Schedule{}, fault.New(fault.Refused, "The %s cannot be %q. Use %s, with * , - or /.", fieldNames[i], text.Clip(written[i], 100), fieldHints[i])
		}
	}
	spec := parse(fields)
	if spec.Next(leapEve).IsZero() {
		return Schedule{}, fault.New(fault.Refused, "This schedule would never fire: those months have no such day.")
	}
	return Schedule{spec: spec, zone: zone}, nil
}

// parse returns nil for fields that the library refuses.
func parse(fields []string) *cron.SpecSchedule {
	parsed, _ := cron.ParseStandard(strings.Join(fields, " "))
	spec, _ := parsed.(*cron.SpecSchedule)
	return spec
}

// sundayAsZero rewrites the weekdays that end the week on Sunday, as most crons allow and the library does not.
func sundayAsZero(field string) string {
	items := strings.Split(field, ",")
	for i, item := range items {
		match := toSunday.FindStringSubmatch(item)
		switch {
		case item == "7" || (match != nil && match[1] == "7"):
			items[i] = "0"
		case match != nil:
			first := max(strings.Index("01234567", match[1]), strings.Index("sunmontuewedthufrisat", strings.ToLower(match[1]))/3)
			step, _ := strconv.Atoi(cmp.Or(match[2], "1"))
			var days []string
			for day := first; day <= 7; day += step {
				days = append(days, strconv.Itoa(day%7))
			}
			items[i] = strings.Join(days, ",")
		}
	}
	return strings.Join(items, ",")
}

// Zone returns the schedule's time zone.
func (s Schedule) Zone() *time.Location { return s.zone }

// Setback is how far a clock may go back with no firing repeated. Past that it is taken to have been wrong.
const Setback = 3 * time.Hour

// Stranded reports whether a firing was planned by a clock that was more than Setback ahead of now.
func (s Schedule) Stranded(planned, now time.Time) bool {
	return planned.After(s.Next(now.Add(Setback)))
}

// Next returns the first firing after a moment.
func (s Schedule) Next(after time.Time) time.Time {
	wall := after.UTC().Add(s.offsetAt(after))
	for {
		next := s.spec.Next(wall)
		if next.IsZero() {
			// The library gives up after five years, and 29 February can be eight away.
			wall = wall.AddDate(4, 0, 0)
			continue
		}
		wall = next
		if firing := s.momentOf(wall); firing.After(after) {
			return firing
		}
	}
}

// momentOf returns the first moment at which the zone's clocks have reached wall.
func (s Schedule) momentOf(wall time.Time) time.Time {
	const day = 24 * time.Hour
	before, after := s.offsetAt(wall.Add(-day)), s.offsetAt(wall.Add(day))
	for _, offset := range []time.Duration{before, after} {
		if moment := wall.Add(-offset); s.offsetAt(moment) == offset {
			return moment
		}
	}
	jump, _ := wall.Add(-before).In(s.zone).ZoneBounds()
	return jump.UTC()
}

func (s Schedule) offsetAt(moment time.Time) time.Duration {
	_, seconds := moment.In(s.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// Due counts the firings from first, which is one, up to now, and returns the last keep of them.
func (s Schedule) Due(first, now time.Time, keep int) (count int, latest []time.Time) {
	for firing := first; !firing.After(now); firing = s.Next(firing) {
		count++
		latest = append(latest[max(0, len(latest)+1-keep):], firing)
	}
	return count, latest
}
