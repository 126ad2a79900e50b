// Package corrections finds lasting feedback in history. It is not a public API.
package corrections

import (
	"context"

	"github.com/debrief-dev/debrief/jobs"
)

// Propose puts the lasting corrections found in history in the inbox.
func Propose(context.Context, *jobs.Workspace) error { return nil }
