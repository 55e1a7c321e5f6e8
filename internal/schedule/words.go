package schedule

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// starred is the bit by which the library marks a field written as *.
	starred = 1 << 63
	// mostListedTimes is how many times of day are still easier to read as a list than as a rule.
	mostListedTimes = 6
)

// String says the schedule in words, without its time zone: "Every weekday at 09:00".
func (s Schedule) String() string {
	minutes, hours := members(s.spec.Minute), members(s.spec.Hour)
	days := s.days()
	if len(minutes)*len(hours) > mostListedTimes {
		if days == "" {
			return pace(minutes, hours)
		}
		return pace(minutes, hours) + ", " + days
	}
	var times []string
	for _, hour := range hours {
		for _, minute := range minutes {
			times = append(times, clock(hour, minute))
		}
	}
	days = cmp.Or(days, "every day")
	return strings.ToUpper(days[:1]) + days[1:] + " at " + list(times)
}

// pace words a schedule that fires many times a day.
func pace(minutes, hours []int) string {
	var past string
	if !slices.Equal(minutes, []int{0}) {
		past = " at " + ranges(minutes, func(minute int) string { return fmt.Sprintf(":%02d", minute) })
	}
	if step := stepOf(hours, 24); step > 1 && len(minutes) == 1 {
		return fmt.Sprintf("Every %d hours%s", step, past)
	}
	words := "Every hour" + past
	if step := stepOf(minutes, 60); step == 1 {
		words = "Every minute"
	} else if step > 1 {
		words = fmt.Sprintf("Every %d minutes", step)
	}
	if len(hours) == 24 {
		return words
	}
	var spans []string
	for _, span := range spansOf(hours) {
		if from, to := clock(span[0], minutes[0]), clock(span[1], minutes[len(minutes)-1]); from == to {
			spans = append(spans, "at "+from)
		} else {
			spans = append(spans, "from "+from+" to "+to)
		}
	}
	return words + " " + list(spans)
}

// days is empty for every day of the year.
func (s Schedule) days() string {
	dates, weekdays, months := members(s.spec.Dom), members(s.spec.Dow), members(s.spec.Month)
	// When both are given, cron fires on a day that matches either.
	either := (s.spec.Dom|s.spec.Dow)&starred == 0
	everyDate, everyWeekday := len(dates) == 31, len(weekdays) == 7
	if either && (everyDate || everyWeekday) {
		everyDate, everyWeekday = true, true
	}
	ofMonths, inMonths := "the month", ""
	if len(months) < 12 {
		ofMonths = ranges(months, func(month int) string { return time.Month(month).String() })
		inMonths = " in " + ofMonths
	}
	var parts []string
	if !everyDate {
		parts = append(parts, "on the "+ranges(dates, ordinal)+" of "+ofMonths)
	}
	if !everyWeekday {
		parts = append(parts, "every "+weekdayWords(weekdays)+inMonths)
	}
	if parts == nil && inMonths != "" {
		return "every day" + inMonths
	}
	return strings.Join(parts, " and ")
}

func weekdayWords(weekdays []int) string {
	if slices.Equal(weekdays, []int{1, 2, 3, 4, 5}) {
		return "weekday"
	}
	if weekdays[0] == 0 {
		weekdays = append(slices.Clone(weekdays[1:]), 7)
	}
	return ranges(weekdays, func(day int) string { return time.Weekday(day % 7).String() })
}

func members(set uint64) []int {
	var values []int
	for set &^= starred; set != 0; set &= set - 1 {
		values = append(values, bits.TrailingZeros64(set))
	}
	return values
}

// stepOf returns the distance between values that divide a cycle evenly from its start, or zero.
func stepOf(values []int, cycle int) int {
	if len(values) < 2 || cycle%len(values) != 0 {
		return 0
	}
	step := cycle / len(values)
	for i, value := range values {
		if value != i*step {
			return 0
		}
	}
	return step
}

// spansOf returns the first and last of each stretch of consecutive values.
func spansOf(values []int) [][2]int {
	var spans [][2]int
	for _, value := range values {
		if last := len(spans) - 1; last >= 0 && spans[last][1] == value-1 {
			spans[last][1] = value
		} else {
			spans = append(spans, [2]int{value, value})
		}
	}
	return spans
}

func ranges(values []int, name func(int) string) string {
	var parts []string
	for _, span := range spansOf(values) {
		switch span[1] - span[0] {
		case 0:
			parts = append(parts, name(span[0]))
		case 1:
			parts = append(parts, name(span[0]), name(span[1]))
		default:
			parts = append(parts, name(span[0])+" to "+name(span[1]))
		}
	}
	return list(parts)
}

func list(parts []string) string {
	last := len(parts) - 1
	if last == 0 {
		return parts[0]
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}

func clock(hour, minute int) string { return fmt.Sprintf("%02d:%02d", hour, minute) }

func ordinal(date int) string {
	suffixes := map[int]string{1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
	return strconv.Itoa(date) + cmp.Or(suffixes[date], "th")
}
