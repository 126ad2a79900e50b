package config

import (
	"errors"
	"net/url"
)

// Embeddings is the [embeddings] section.
type Embeddings struct {
	URL   string `toml:"url" env:"URL" trust:"required" jsonschema_description:"The base address of a server that has /v1/embeddings, such as http://localhost:11434/v1. Empty means that patterns are found from words alone."`
	Model string `toml:"model" trust:"required" jsonschema_description:"The name of the embedding model on that server."`
}

func (e *Embeddings) setDefaults() { e.Model = "all-minilm" }

func (e *Embeddings) check() error {
	if address, err := url.Parse(e.URL); e.URL != "" && (err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https")) {
		return errors.New("embeddings.url is not an http or https address; write it like http://localhost:11434/v1")
	}
	return nil
}
