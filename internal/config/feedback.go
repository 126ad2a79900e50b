package config

// Feedback is the [feedback] section.
type Feedback struct{}

func (*Feedback) setDefaults() {}

func (*Feedback) check() error { return nil }
