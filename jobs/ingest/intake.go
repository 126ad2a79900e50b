package ingest

import (
	"cmp"
	"context"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/sources"
	"github.com/debrief-dev/debrief/internal/store"
	"github.com/debrief-dev/debrief/jobs"
)

// intake gathers batches and stores them in few transactions.
type intake struct {
	w       *jobs.Workspace
	result  Result
	pending sources.Batch
	// cursors commit with the last of their inputs' evidence.
	cursors []domain.Cursor
	// failure is the store's, as opposed to a source's.
	failure error
}

func newIntake(w *jobs.Workspace) *intake { return &intake{w: w} }

// reader returns a reader that stores what it reads.
func (in *intake) reader(ctx context.Context) sources.Reader {
	return sources.Reader{Reactions: in.w.Store.Policy().Reactions, SlackAgents: in.w.Config.Sources.SlackAgents,
		Emit: func(batch sources.Batch) error { return in.take(ctx, batch) }}
}

func (in *intake) take(ctx context.Context, batch sources.Batch) error {
	const commitSize = 2 << 20
	in.skip(batch.Problems...)
	batch.Problems = nil
	// A look replaces an earlier one, so the two cannot share a batch.
	isLook := len(batch.Looked) > 0 || slices.ContainsFunc(batch.Turns, func(turn domain.Turn) bool { return turn.Current })
	if in.pending.Append(batch); in.pending.Size < commitSize && !isLook {
		return nil
	}
	return in.commit(ctx)
}

func (in *intake) commit(ctx context.Context) error {
	batch, cursors := in.pending, in.cursors
	in.pending, in.cursors = sources.Batch{}, nil
	if in.failure != nil || (batch.Size == 0 && len(cursors) == 0) {
		return in.failure
	}
	var counts domain.Ingested
	in.failure = in.w.Store.Tx(ctx, func(tx *store.Store) (err error) {
		if counts, err = tx.AddEvidence(ctx, withPrivacy(in.w, batch.Evidence)); err != nil {
			return err
		}
		return tx.SetInputs(ctx, cursors)
	})
	if in.failure == nil {
		in.result.Counts.Add(counts)
	}
	return in.failure
}

// finish stores what was read, even if the reading then failed.
func (in *intake) finish(ctx context.Context, failure error) (Result, error) {
	err := in.commit(ctx)
	return in.result, cmp.Or(err, failure)
}

// skip reports what could not be read. A file of nothing but bad lines is counted, but not listed, in full.
func (in *intake) skip(problems ...string) {
	const mostListed = 1000
	in.result.Counts.Skipped += len(problems)
	in.result.Problems = append(in.result.Problems, problems[:min(len(problems), mostListed-len(in.result.Problems))]...)
}

func (in *intake) notice(text string) {
	if text != "" {
		in.result.Notices = append(in.result.Notices, text)
	}
}

// withPrivacy marks the sessions of the sources that the settings call private.
func withPrivacy(w *jobs.Workspace, evidence domain.Evidence) domain.Evidence {
	evidence.Sessions = slices.Clone(evidence.Sessions)
	for i := range evidence.Sessions {
		session := &evidence.Sessions[i]
		session.Private = session.Private || slices.Contains(w.Config.Sources.Private, session.Source)
	}
	return evidence
}
