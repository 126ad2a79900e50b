package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// StateDir is the workspace's private folder.
const StateDir = ".debrief"

// UserDir is the user's own workspace, for what holds in every project.
func UserDir() (string, error) {
	home, err := os.UserConfigDir()
	return filepath.Join(home, "debrief"), err
}

// Paths says where the files that an agent loads are written.
type Paths struct {
	Memory      string `toml:"memory" trust:"required" jsonschema_description:"The memory file."`
	Preferences string `toml:"preferences" trust:"required" jsonschema_description:"The owner's preferences."`
	Skills      string `toml:"skills" trust:"required" jsonschema_description:"The folder of live skills."`
}

func (p *Paths) setDefaults() {
	*p = Paths{Memory: "MEMORY.md", Preferences: "_generated/preferences.md", Skills: ".claude/skills"}
}

func (p *Paths) check() error {
	if p.Memory == "" || p.Preferences == "" || p.Skills == "" {
		return errors.New("a key in [paths] is empty; give a path, or remove the key")
	}
	return nil
}

// Path resolves a configured path: ~ is the home folder, and a relative path starts at the workspace.
func (c *Config) Path(path string, more ...string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			path = filepath.Join(home, rest)
		}
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.Dir, path)
	}
	return filepath.Join(append([]string{path}, more...)...)
}

// checkLinks refuses a symbolic link that would carry our writes out of the
// workspace, since a cloned repository can hold one.
func (c *Config) checkLinks() error {
	root, err := filepath.EvalSymlinks(c.Dir)
	if err != nil {
		return nil //nolint:nilerr // A workspace that does not exist yet has no links.
	}
	for _, path := range []string{c.Paths.Memory, c.Paths.Preferences, c.Paths.Skills, StateDir} {
		if !filepath.IsLocal(path) || strings.HasPrefix(path, "~/") {
			continue
		}
		for ; path != "."; path = filepath.Dir(path) {
			target, err := filepath.EvalSymlinks(filepath.Join(root, path))
			if err != nil {
				continue
			}
			if within, err := filepath.Rel(root, target); err != nil || !filepath.IsLocal(within) {
				return fmt.Errorf("%s is a link to %s, outside the workspace; remove the link, or name its target in [paths]", path, target)
			}
		}
	}
	return nil
}
