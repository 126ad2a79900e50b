package config

// Caps is the [caps] section.
type Caps struct{}

func (*Caps) setDefaults() {}

func (*Caps) check() error { return nil }
