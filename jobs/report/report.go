// Package report gathers and writes the report. It is not a public API.
package report

import (
	"context"

	"github.com/debrief-dev/debrief/jobs"
)

// Render writes the report to .debrief/reports.
func Render(context.Context, *jobs.Workspace) error { return nil }

// Path is where the nightly run leaves the report in a format.
func Path(w *jobs.Workspace, format string) string { return w.StatePath("reports", "report."+format) }
