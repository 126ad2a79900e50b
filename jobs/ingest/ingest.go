// Package ingest reads sources into the store. It is not a public API.
package ingest

import (
	"context"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/jobs"
)

// Result is what one reading found.
type Result struct {
	Counts domain.Ingested
	// Problems name what was skipped: the file, the line and the remedy.
	Problems []string
	// Notices are advice, such as that old transcripts are being deleted.
	Notices []string
}

// Run reads what has changed in the paths, or with none in the usual sources.
func Run(context.Context, *jobs.Workspace, []string) (Result, error) { return Result{}, nil }
