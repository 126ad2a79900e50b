package config

import (
	"errors"
	"net/url"
)

// Report is the [report] section.
type Report struct {
	RuleFailures int    `toml:"rule_failures" jsonschema_description:"How many ❌ turns with one cause, from two or more sessions, make a rule proposal."`
	SlackChannel string `toml:"slack_channel" trust:"required" jsonschema_description:"The Slack channel that gets the weekly digest."`
	Webhook      string `toml:"webhook" trust:"required" jsonschema_description:"A URL to which the weekly digest is posted as JSON."`
}

func (r *Report) setDefaults() { r.RuleFailures = 3 }

func (r *Report) check() error {
	if r.RuleFailures < 2 {
		return errors.New("report.rule_failures must be 2 or more")
	}
	if address, err := url.Parse(r.Webhook); r.Webhook != "" && (err != nil || (address.Scheme != "http" && address.Scheme != "https")) {
		return errors.New("report.webhook must be a URL that starts with https:// or http://")
	}
	return nil
}
