package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Slack is the [slack] section.
type Slack struct {
	Owner   string `toml:"owner" trust:"required" jsonschema_description:"The Slack member id that gets approval cards. Empty means owner, or an alias of theirs, if that is a member id."`
	URL     string `toml:"url" env:"URL" trust:"required" jsonschema_description:"The Web API's address. SLACK_API_URL beats it."`
	MaxOpen int    `toml:"max_open" jsonschema_description:"The most cards that await an answer at once. 0 sends none."`
}

func (s *Slack) setDefaults() { *s = Slack{MaxOpen: 10} }

func (s *Slack) check() error {
	switch {
	case s.Owner != "" && !isSlackMember(s.Owner):
		return fmt.Errorf("slack.owner is %q; give a member id such as U012AB3CD, from the person's Slack profile", s.Owner)
	case s.MaxOpen < 0:
		return errors.New("slack.max_open must be 0 or more")
	}
	return checkServiceURL("slack.url", s.URL)
}

// Endpoint returns the Web API's address, ending in a slash.
func (s *Slack) Endpoint() string {
	address := cmp.Or(os.Getenv("DEBRIEF_SLACK_URL"), os.Getenv("SLACK_API_URL"), s.URL, "https://slack.com/api")
	return strings.TrimSuffix(address, "/") + "/"
}

// SlackOwner returns the member who gets approval cards, or "" if there is none.
func (c *Config) SlackOwner() string {
	for _, name := range append([]string{c.Slack.Owner, c.Owner}, c.People[c.Owner]...) {
		if id := strings.TrimPrefix(name, "slack:"); isSlackMember(id) {
			return id
		}
	}
	return ""
}

func isSlackMember(id string) bool {
	return len(id) > 1 && (id[0] == 'U' || id[0] == 'W') && isSlug(id, "") && id == strings.ToUpper(id)
}
