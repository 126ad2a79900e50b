// Package reflections reflects on the sessions that are due. It is not a public API.
package reflections

import (
	"context"

	"github.com/debrief-dev/debrief/jobs"
)

// Result is what became of the due sessions.
type Result struct {
	Reflected int `json:"reflected"`
	Deferred  int `json:"deferred"`
	Failed    int `json:"failed"`
}

// Run reflects on each due session. Redo makes reflected and parked sessions due again.
func Run(ctx context.Context, w *jobs.Workspace, redo bool) (Result, error) { return Result{}, nil }
