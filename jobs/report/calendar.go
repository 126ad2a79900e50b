package report

import (
	"slices"
	"sort"
	"time"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/writers/report"
)

// mostPeriods is how many bars a chart can hold.
const mostPeriods = 60

// calendar is a timeline that is being filled.
type calendar struct{ report.Timeline }

// newCalendar covers the times in days, weeks or months, whichever first fits. The oldest months may not.
func newCalendar(times []domain.Time) *calendar {
	c := &calendar{report.Timeline{Step: "day", Periods: []report.Period{}}}
	if len(times) == 0 {
		return c
	}
	first, last := slices.Min(times).Std(), slices.Max(times).Std()
	start, months, days := last.Truncate(24*time.Hour), 0, 1
	switch span := last.Sub(first); {
	case span >= (mostPeriods-1)*week:
		c.Step, start, months, days = "month", start.AddDate(0, 0, 1-start.Day()), 1, 0
	case span >= 3*week:
		c.Step, start, days = "week", last.Truncate(week), 7 // Go's weeks begin on Monday.
	}
	for len(c.Periods) < mostPeriods {
		c.Periods = append(c.Periods, report.Period{Start: domain.At(start)})
		if !start.After(first) {
			break
		}
		start = start.AddDate(0, -months, -days)
	}
	slices.Reverse(c.Periods)
	return c
}

// index returns the period that holds a time, or -1 if it is before the first.
func (c *calendar) index(at domain.Time) int {
	return sort.Search(len(c.Periods), func(i int) bool { return c.Periods[i].Start > at }) - 1
}

// at is index for counting into. What is before the first period is not kept.
func (c *calendar) at(at domain.Time) *report.Period {
	if i := c.index(at); i >= 0 {
		return &c.Periods[i]
	}
	return new(report.Period)
}
