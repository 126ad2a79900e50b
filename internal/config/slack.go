package config

// Slack is the [slack] section.
type Slack struct{}

func (*Slack) setDefaults() {}

func (*Slack) check() error { return nil }
