package main

import (
	"github.com/dustin/go-humanize/english"

	"github.com/debrief-dev/debrief/internal/inert"
	"github.com/debrief-dev/debrief/jobs/reflections"
)

// showReflections says what waits, what is parked, and what a dry run would cost.
func showReflections(s *screen, result reflections.Result) {
	sessions := func(n int) string { return english.Plural(n, "session", "") }
	if e := result.Estimate; e != nil && e.Calls+e.OverCap > 0 {
		s.line("Reflecting would take %s and about $%.2f, over %s under the caps.",
			english.Plural(e.Calls, "model call", ""), e.USD, english.Plural(e.Nights, "night", ""))
		if e.OverCap > 0 {
			s.line("%s would never be tried: raise [caps], or lower reflect.prompt_tokens.", sessions(e.OverCap))
		}
	}
	if result.Deferred > 0 {
		s.line("%s left for a later run. %s", sessions(result.Deferred), result.DeferredBy)
	}
	if result.Failed > 0 {
		s.line("Reflection failed for %s.", sessions(result.Failed))
	}
	if result.Extracted > 0 {
		s.line("No model has read %s that an earlier run reflected on; add --redo to include them.", sessions(result.Extracted))
	}
	if len(result.Parked) > 0 {
		showParked(s, result.Parked)
	}
}

func showParked(s *screen, parked []reflections.Parked) {
	const most = 5
	s.heading("Parked after three failed nights; `debrief run --redo` tries again")
	for _, session := range parked[:min(len(parked), most)] {
		s.line("  %s  %s", inert.Line(session.ID, 0), inert.Line(session.Failure, 100))
	}
	if len(parked) > most {
		s.line("  and %d more; `debrief sessions` lists them", len(parked)-most)
	}
}
