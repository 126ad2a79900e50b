package config

// Skills is the [skills] section.
type Skills struct{}

func (*Skills) setDefaults() {}

func (*Skills) check() error { return nil }
