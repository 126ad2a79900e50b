// Package deliver carries proposals and observations to outside services, through the outbox. It is not a public API.
package deliver

import (
	"context"

	"github.com/debrief-dev/debrief/jobs"
)

// Result is what the outbox did, or in a dry run would do.
type Result struct{}

// Sync reads the decisions that people made on pull requests and cards.
func Sync(context.Context, *jobs.Workspace) error { return nil }

// Run works out what the store says should exist outside, and sends what is missing.
func Run(context.Context, *jobs.Workspace) (Result, error) { return Result{}, nil }
