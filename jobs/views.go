package jobs

import (
	"context"
	"slices"
	"sync"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/store"
	"github.com/debrief-dev/debrief/pipeline/feedback"
)

// View is rows that follow from each session alone, so that only changed sessions need reading.
type View struct {
	Name string
	// Derive runs outside any transaction and beside the other views', so it leaves the page as it is.
	Derive func(Page) store.Write
}

// Page is some changed sessions.
type Page []Checked

// Checked is a conversation with stage A's finding on each of its turns.
type Checked struct {
	domain.Conversation
	Findings []feedback.Finding
}

// Sessions returns the page's ids.
func (p Page) Sessions() []string {
	ids := make([]string, len(p))
	for i, c := range p {
		ids[i] = c.ID
	}
	return ids
}

// UpdateViews brings views up to date, in one pass over the sessions that have changed.
func (w *Workspace) UpdateViews(ctx context.Context, views ...View) error {
	names := make([]string, len(views))
	for i, view := range views {
		names[i] = view.Name
	}
	return w.Store.EachChanged(ctx, names, func(behind []string, conversations []domain.Conversation) store.Write {
		gate, page := Gate(w.Config), make(Page, len(conversations))
		for i, c := range conversations {
			page[i] = Checked{c, gate.CheckTurns(c.Turns)}
		}
		due := slices.DeleteFunc(slices.Clone(views), func(view View) bool { return !slices.Contains(behind, view.Name) })
		writes := make([]store.Write, len(due))
		var deriving sync.WaitGroup
		for i, view := range due {
			deriving.Go(func() { writes[i] = view.Derive(page) })
		}
		deriving.Wait()
		return func(ctx context.Context, tx *store.Store) error {
			for _, write := range writes {
				if err := write(ctx, tx); err != nil {
					return err
				}
			}
			return nil
		}
	})
}
