package config

// Retention is the [retention] section.
type Retention struct{}

func (*Retention) setDefaults() {}

func (*Retention) check() error { return nil }
