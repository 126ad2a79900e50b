package config

// Report is the [report] section.
type Report struct{}

func (*Report) setDefaults() {}

func (*Report) check() error { return nil }
