package config

// Schedule is the [schedule] section.
type Schedule struct{}

func (*Schedule) setDefaults() {}

func (*Schedule) check() error { return nil }
