package config

// Embeddings is the [embeddings] section.
type Embeddings struct{}

func (*Embeddings) setDefaults() {}

func (*Embeddings) check() error { return nil }
