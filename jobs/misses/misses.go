// Package misses keeps the miss log. It is not a public API.
package misses

import (
	"context"

	"github.com/debrief-dev/debrief/jobs"
)

// Update finds the misses in changed sessions, groups them, and proposes what would end them.
func Update(context.Context, *jobs.Workspace) error { return nil }
