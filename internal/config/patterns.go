package config

import (
	"errors"
	"slices"
	"strings"
)

// Patterns is the [patterns] section.
type Patterns struct {
	Ignore []string `toml:"ignore" jsonschema_description:"A request that starts with one of these, in any case, is never a job."`
}

func (*Patterns) setDefaults() {}

func (p *Patterns) check() error {
	if slices.Contains(p.Ignore, "") {
		return errors.New("patterns.ignore has an empty entry, which would match every request; remove it")
	}
	return nil
}

// Ignores reports whether a request is never a job.
func (p *Patterns) Ignores(request string) bool {
	return slices.ContainsFunc(p.Ignore, func(opening string) bool {
		return strings.HasPrefix(strings.ToLower(strings.TrimSpace(request)), strings.ToLower(opening))
	})
}
