// Package recur turns a cron expression into instants, so that a change of the
// clocks neither skips a time of day nor repeats it. It is not a public API.
package recur

import (
	"errors"
	"math/bits"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.

	"github.com/robfig/cron/v3"
)

const (
	allHours   = 1<<24 - 1
	allMinutes = 1<<60 - 1
	// longestShift is more than any zone moves its clocks by.
	longestShift = 3 * time.Hour
)

// Times are the instants that a cron expression names in one zone.
type Times struct {
	schedule cron.Schedule
	zone     *time.Location
}

// Parse reads five cron fields, or a descriptor such as "@daily" or "@every 10m".
func Parse(expression string, zone *time.Location) (Times, error) {
	if strings.Contains(expression, "TZ=") {
		return Times{}, errors.New("the time zone belongs in schedule.timezone")
	}
	schedule, err := cron.ParseStandard(strings.TrimSpace(expression))
	if err != nil {
		return Times{}, err
	}
	if schedule.Next(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return Times{}, errors.New("there is no such day")
	}
	return Times{schedule, zone}, nil
}

// Next returns the first instant that is later than after. A time of day that
// the clocks skip comes late by the length of the skip; one that they repeat comes once.
func (t Times) Next(after time.Time) time.Time {
	after = after.In(t.zone)
	if fields, ok := t.schedule.(*cron.SpecSchedule); !ok || fields.Hour&allHours == allHours {
		return t.schedule.Next(after)
	}
	// The library is asked in UTC, where every time of day comes exactly once.
	for wall := t.schedule.Next(wallClock(after).Add(-longestShift)); !wall.IsZero(); wall = t.schedule.Next(wall) {
		instant := inZone(wall, t.zone)
		if early := wall.Sub(wallClock(instant)); early > 0 {
			instant = instant.Add(early)
		}
		if instant.After(after) {
			return instant
		}
	}
	return time.Time{}
}

// Owed is Next for a job that ran at last. A job that runs once a day has had
// its turn if it ran that same day, a few hours early.
func (t Times) Owed(last time.Time) time.Time {
	const headStart = 6 * time.Hour
	next := t.Next(last)
	if t.onceADay() && next.Sub(last) <= headStart && next.Day() == last.In(t.zone).Day() {
		return t.Next(next)
	}
	return next
}

// Latest returns the last instant up to now, or zero if there was none in the year before.
func (t Times) Latest(now time.Time) (latest time.Time) {
	for back := time.Minute; latest.IsZero() && back < 2*366*24*time.Hour; back *= 2 {
		for next := t.Next(now.Add(-back)); !next.IsZero() && !next.After(now); next = t.Next(next) {
			latest = next
		}
	}
	return latest
}

func (t Times) onceADay() bool {
	fields, ok := t.schedule.(*cron.SpecSchedule)
	return ok && bits.OnesCount64(fields.Hour&allHours) == 1 && bits.OnesCount64(fields.Minute&allMinutes) == 1
}

func wallClock(t time.Time) time.Time { return inZone(t, time.UTC) }

// inZone returns the instant at which the zone's clocks read as t's do.
func inZone(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}
