// Package preferences keeps standing preferences (Tier 1). It is not a public API.
package preferences

import (
	"context"
	"time"

	"github.com/debrief-dev/debrief/internal/config"
	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/store"
	"github.com/debrief-dev/debrief/jobs"
)

// Render writes the preferences file.
func Render(context.Context, *jobs.Workspace) error { return nil }

// StateGap changes only the Synced line of the file, to say that the store could not be read.
func StateGap(*config.Config, time.Time) error { return nil }

// OnDecision runs in the transaction that stores a decision on any proposal. An error refuses the decision.
func OnDecision(context.Context, *jobs.Workspace, *store.Store, domain.Proposal) error { return nil }
