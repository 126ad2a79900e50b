package recur

import (
	"fmt"
	"testing"
	"time"
)

func parse(t *testing.T, expression, zoneName string) Times {
	t.Helper()
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		t.Fatal(err)
	}
	times, err := Parse(expression, zone)
	if err != nil {
		t.Fatal(err)
	}
	return times
}

func instant(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestEveryNightOfTheYearComesOnce(t *testing.T) {
	// Santiago and Havana change their clocks at midnight, Lord Howe by half an hour, and Troll by two.
	for _, zone := range []string{"UTC", "America/New_York", "Europe/Berlin", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Antarctica/Troll"} {
		for _, hour := range []int{23, 0, 1, 2, 3} {
			for _, minute := range []int{0, 30} {
				times := parse(t, fmt.Sprintf("%d %d * * *", minute, hour), zone)
				at := time.Date(2025, 12, 31, 23, 59, 0, 0, times.zone)
				for day := 1; day <= 365; day++ {
					if at = times.Owed(at); at.YearDay() != day {
						t.Fatalf("%02d:%02d in %s: night %d is at %s", hour, minute, zone, day, at)
					}
				}
			}
		}
	}
}

func TestWhenAJobIsOwed(t *testing.T) {
	for name, c := range map[string]struct{ expression, last, want string }{
		"a skipped time comes an hour late":         {"30 2 * * *", "2026-03-07T02:30:00-05:00", "2026-03-08T03:30:00-04:00"},
		"a run in the repeated hour brings no more": {"30 1 * * *", "2026-11-01T01:10:00-05:00", "2026-11-02T01:30:00-05:00"},
		"a frequent job goes on in that hour":       {"*/10 * * * *", "2026-11-01T01:50:00-04:00", "2026-11-01T01:00:00-05:00"},
		"a run earlier that night counts":           {"0 3 * * *", "2026-06-02T01:00:00-04:00", "2026-06-03T03:00:00-04:00"},
		"a run the evening before does not":         {"0 3 * * *", "2026-06-01T23:00:00-04:00", "2026-06-02T03:00:00-04:00"},
		"nor does catching up in the morning":       {"0 23 * * *", "2026-06-02T09:00:00-04:00", "2026-06-02T23:00:00-04:00"},
		"twice a night stays twice":                 {"0 1,3 * * *", "2026-06-02T01:00:00-04:00", "2026-06-02T03:00:00-04:00"},
		"an interval counts from the last run":      {"@every 90m", "2026-06-02T01:00:00-04:00", "2026-06-02T02:30:00-04:00"},
	} {
		if got := parse(t, c.expression, "America/New_York").Owed(instant(t, c.last)); !got.Equal(instant(t, c.want)) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestLatestIsTheLastInstantUpToNow(t *testing.T) {
	mondays := parse(t, "0 9 * * 1", "Asia/Tokyo")
	for now, want := range map[string]string{
		"2026-03-09T08:59:59+09:00": "2026-03-02T09:00:00+09:00",
		"2026-03-09T09:00:00+09:00": "2026-03-09T09:00:00+09:00",
	} {
		if got := mondays.Latest(instant(t, now)); !got.Equal(instant(t, want)) {
			t.Errorf("at %s: got %s, want %s", now, got, want)
		}
	}
}

func TestBadExpressionsAreRefused(t *testing.T) {
	for _, expression := range []string{"", "TZ=UTC", "CRON_TZ=UTC 0 3 * * *", "0 3 * *", "0 25 * * *", "0 3 30 2 *", "@sometimes"} {
		if _, err := Parse(expression, time.UTC); err == nil {
			t.Errorf("%q was accepted", expression)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"0 3 * * *", "@every 10m", "@daily", "0 0 30 2 *", "TZ=UTC", "CRON_TZ=UTC 0 3 * * *"} {
		f.Add(seed)
	}
	now := time.Date(2026, 3, 8, 6, 30, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, expression string) {
		if times, err := Parse(expression, time.UTC); err == nil && !times.Next(now).After(now) {
			t.Errorf("%q is accepted, but next comes at %s", expression, times.Next(now))
		}
	})
}
