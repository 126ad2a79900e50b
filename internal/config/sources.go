package config

// Sources is the [sources] section.
type Sources struct{}

func (*Sources) setDefaults() {}

func (*Sources) check() error { return nil }
