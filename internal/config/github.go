package config

// GitHub is the [github] section.
type GitHub struct{}

func (*GitHub) setDefaults() {}

func (*GitHub) check() error { return nil }
