package jobs

import "github.com/debrief-dev/debrief/internal/domain"

type models struct{}

// Model returns the named model behind the wrapper that redacts, checks the caps
// and records cost. It is nil for "none", and in a dry run.
func (w *Workspace) Model(string) (domain.Model, error) { return nil, nil }

// Spent returns what this process has paid for model calls, in US dollars.
func (w *Workspace) Spent() float64 { return 0 }
