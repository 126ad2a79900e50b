package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
)

// Sources is the [sources] section.
type Sources struct {
	Paths   []string `toml:"paths" trust:"required" jsonschema_description:"The files and folders that a run with no path reads, instead of this repository's Claude Code and Codex sessions."`
	Private []string `toml:"private" jsonschema_description:"The sources whose sessions are all private, such as yui."`
}

func (*Sources) setDefaults() {}

func (s *Sources) check() error {
	for _, source := range s.Private {
		if !slices.Contains(domain.Sources, source) {
			return fmt.Errorf("sources.private has %q; choose from %s", source, strings.Join(domain.Sources, ", "))
		}
	}
	return nil
}
