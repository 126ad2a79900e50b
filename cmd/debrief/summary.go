package main

import (
	"context"

	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/jobs/nightly"
)

// summarise closes a run with what was learned and what to do next.
func (a *app) summarise(_ context.Context, _ *jobs.Workspace, result nightly.Result) error {
	return output(a, result, func(s *screen) {
		s.line("Read %d sessions.", result.Ingested.Sessions)
		showReflections(s, result.Result)
		showOutbox(s, result.Outbox)
	})
}
