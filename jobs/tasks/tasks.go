// Package tasks keeps the Q tasks (Tier 2). It is not a public API.
package tasks

import (
	"context"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/store"
	"github.com/debrief-dev/debrief/jobs"
)

// OnDecision runs in the transaction that stores a decision on any proposal. An error refuses the decision.
func OnDecision(context.Context, *jobs.Workspace, *store.Store, domain.Proposal) error { return nil }
