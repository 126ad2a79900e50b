// Package patterns keeps the repeated jobs. It is not a public API.
package patterns

import (
	"context"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/jobs"
)

// Update regroups the turns if they have changed.
func Update(context.Context, *jobs.Workspace) error { return nil }

// List returns the patterns, the most important first.
func List(context.Context, *jobs.Workspace) ([]domain.Pattern, error) { return nil, nil }

// Find returns one pattern, or an error that wraps domain.ErrNotFound.
func Find(ctx context.Context, w *jobs.Workspace, id string) (domain.Pattern, error) {
	return domain.Pattern{}, domain.ErrNotFound
}
