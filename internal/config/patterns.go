package config

// Patterns is the [patterns] section.
type Patterns struct{}

func (*Patterns) setDefaults() {}

func (*Patterns) check() error { return nil }
