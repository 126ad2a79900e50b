// Package memory keeps MEMORY.md. It is not a public API.
package memory

import (
	"context"

	"github.com/debrief-dev/debrief/jobs"
)

// Update derives the notes of changed sessions.
func Update(context.Context, *jobs.Workspace) error { return nil }

// Render writes MEMORY.md and its archive.
func Render(context.Context, *jobs.Workspace) error { return nil }
