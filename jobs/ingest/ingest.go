// Package ingest reads sources into the store. It is not a public API.
package ingest

import (
	"context"
	"io"
	"os"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/sources"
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
func Run(ctx context.Context, w *jobs.Workspace, paths []string) (Result, error) {
	var result Result
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return result, err
		}
		more, err := Events(ctx, w, file, path)
		file.Close()
		result.Counts.Add(more.Counts)
		result.Problems = append(result.Problems, more.Problems...)
		if err != nil {
			return result, err
		}
	}
	return result, nil
}

// Add redacts evidence, then stores it.
func Add(ctx context.Context, w *jobs.Workspace, evidence domain.Evidence) (domain.Ingested, error) {
	return w.Store.AddEvidence(ctx, sources.Clean(evidence))
}

// Events stores a stream of events. A bad one is a problem, and the rest are kept.
func Events(ctx context.Context, w *jobs.Workspace, stream io.Reader, name string) (Result, error) {
	var result Result
	err := sources.Reader{Reactions: w.Store.Policy().Reactions, Emit: func(batch sources.Batch) error {
		counts, err := w.Store.AddEvidence(ctx, batch.Evidence)
		counts.Skipped = len(batch.Problems)
		result.Counts.Add(counts)
		result.Problems = append(result.Problems, batch.Problems...)
		return err
	}}.Events(ctx, stream, name)
	return result, err
}
