package config

import (
	"time"

	"github.com/debrief-dev/debrief/internal/domain"
)

// Retention says how long each source's conversation text is kept. Zero means for ever.
type Retention struct {
	Events Duration `toml:"events" trust:"required"`
	Claude Duration `toml:"claude" trust:"required"`
	Codex  Duration `toml:"codex" trust:"required"`
	Slack  Duration `toml:"slack" trust:"required"`
	Thoth  Duration `toml:"thoth" trust:"required"`
	Yui    Duration `toml:"yui" trust:"required"`
	OpenAI Duration `toml:"openai" env:"OPENAI" trust:"required"`
}

func (r *Retention) setDefaults() { r.Yui = Duration(90 * 24 * time.Hour) }

func (*Retention) check() error { return nil }

// Of returns one source's limit.
func (r *Retention) Of(source string) time.Duration {
	return map[string]Duration{
		domain.SourceEvents: r.Events, domain.SourceClaude: r.Claude, domain.SourceCodex: r.Codex, domain.SourceSlack: r.Slack,
		domain.SourceThoth: r.Thoth, domain.SourceYui: r.Yui, domain.SourceOpenAI: r.OpenAI,
	}[source].Std()
}
