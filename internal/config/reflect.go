package config

// Reflect is the [reflect] section.
type Reflect struct{}

func (*Reflect) setDefaults() {}

func (*Reflect) check() error { return nil }
