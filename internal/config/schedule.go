package config

import (
	"fmt"
	"time"

	"github.com/debrief-dev/debrief/internal/recur"
)

// Off in place of a cron expression turns a job off.
const Off = "off"

// Schedule is the [schedule] section: when `debrief serve` runs each job.
type Schedule struct {
	Timezone  string `toml:"timezone" jsonschema_description:"A zone such as Europe/Berlin. Empty means this machine's."`
	Sweep     string `toml:"sweep" jsonschema_description:"When to reflect on idle sessions: a cron expression, or off."`
	Nightly   string `toml:"nightly" jsonschema_description:"When to do the whole run: a cron expression, or off."`
	Sync      string `toml:"sync" jsonschema_description:"When to read decisions from pull requests and cards: a cron expression, or off."`
	Weekly    string `toml:"weekly" jsonschema_description:"When to send the weekly review: a cron expression, or off."`
	Retention string `toml:"retention" jsonschema_description:"When to remove text that is past its limit: a cron expression, or off."`
}

func (s *Schedule) setDefaults() {
	*s = Schedule{Sweep: "*/10 * * * *", Nightly: "0 3 * * *", Sync: "*/15 * * * *", Weekly: "0 9 * * 1", Retention: "0 4 * * *"}
}

func (s *Schedule) check() error {
	if _, err := s.zone(); err != nil {
		return err
	}
	for _, key := range [][2]string{{"sweep", s.Sweep}, {"nightly", s.Nightly}, {"sync", s.Sync}, {"weekly", s.Weekly}, {"retention", s.Retention}} {
		if _, err := recur.Parse(key[1], time.UTC); err != nil && key[1] != Off {
			return fmt.Errorf(`schedule.%s is %q: %w; write it like "0 3 * * *", "@every 10m" or "off"`, key[0], key[1], err)
		}
	}
	return nil
}

func (s *Schedule) zone() (*time.Location, error) {
	if s.Timezone == "" {
		return time.Local, nil
	}
	zone, err := time.LoadLocation(s.Timezone)
	if err != nil {
		return nil, fmt.Errorf("schedule.timezone is %q; give a name such as Europe/Berlin or UTC", s.Timezone)
	}
	return zone, nil
}

// Times returns the instants that one of the section's expressions names, unless it is off.
func (s *Schedule) Times(expression string) (times recur.Times, on bool) {
	zone, err := s.zone()
	if err == nil {
		times, err = recur.Parse(expression, zone)
	}
	return times, err == nil
}

// Week returns the date on which the latest weekly review fell due, or "" if it is off.
func (s *Schedule) Week(now time.Time) string {
	times, on := s.Times(s.Weekly)
	if !on {
		return ""
	}
	return times.Latest(now).Format(time.DateOnly)
}
