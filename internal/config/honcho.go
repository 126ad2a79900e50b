package config

// Honcho is the [honcho] section.
type Honcho struct{}

func (*Honcho) setDefaults() {}

func (*Honcho) check() error { return nil }
