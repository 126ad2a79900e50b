package config

import "errors"

// Honcho is the [honcho] section.
type Honcho struct {
	Workspace string `toml:"workspace" trust:"required" jsonschema_description:"The Honcho workspace. Setting it turns sending on."`
	URL       string `toml:"url" env:"URL" trust:"required" jsonschema_description:"The server's address."`
	Observer  string `toml:"observer" trust:"required" jsonschema_description:"The peer that observes. Empty means each person themselves, which is what a query with no target reads."`
}

func (h *Honcho) setDefaults() { *h = Honcho{URL: "https://api.honcho.dev"} }

func (h *Honcho) check() error {
	if names := h.Workspace + h.Observer; names != "" && !isSlug(names, "-_") {
		return errors.New("honcho.workspace and honcho.observer may hold only letters, digits, - and _")
	}
	return checkServiceURL("honcho.url", h.URL)
}
