// Package skills compiles verified patterns into drafts, and installs those that are approved. It is not a public API.
package skills

import (
	"context"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/store"
	"github.com/debrief-dev/debrief/jobs"
)

// Compile drafts, checks and proposes skills. It returns the names of the drafts that are new or changed.
func Compile(context.Context, *jobs.Workspace) ([]string, error) { return nil, nil }

// Render brings the drafts and the live skills that we wrote in line with the store.
func Render(context.Context, *jobs.Workspace) error { return nil }

// OnDecision runs in the transaction that stores a decision on any proposal. An error refuses the decision.
func OnDecision(context.Context, *jobs.Workspace, *store.Store, domain.Proposal) error { return nil }
