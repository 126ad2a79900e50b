// Package report writes the report as Markdown, HTML and JSON, and words the
// weekly digest. It is not a public API.
package report

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/pipeline/stops"
)

// Report is everything that the report shows. None of it is private.
type Report struct {
	// Date is the day on which it was made, and Since the first that it covers, if it was given one.
	Date     string `json:"date"`
	Since    string `json:"since,omitempty"`
	Sessions int    `json:"sessions"`
	Turns    int    `json:"turns"`
	Misses   []Miss `json:"misses"`
	// PrivateMisses counts those that are left out.
	PrivateMisses int             `json:"private_misses"`
	Feedback      Ledger          `json:"feedback"`
	Stops         []stops.Stop    `json:"stops"`
	InFlight      []Item          `json:"in_flight"`
	Cull          []Item          `json:"cull"`
	Backlog       []Item          `json:"backlog"`
	Declined      []Item          `json:"declined"`
	Effects       []domain.Effect `json:"effects"`
	Cost          domain.Spend    `json:"cost"`
	Timeline      Timeline        `json:"timeline"`
}

// Miss is a group of misses, as far as it falls in the report's period.
type Miss struct {
	domain.MissGroup
	// New means first seen since the report's first day, or without one in the last week.
	New    bool    `json:"new"`
	Quotes []Quote `json:"quotes"`
	Covers []Item  `json:"covers"`
	// Series counts its turns in each period of the timeline.
	Series []int `json:"-"`
}

// Quote is words from one turn.
type Quote struct {
	Turn string      `json:"turn"`
	At   domain.Time `json:"at"`
	Text string      `json:"text"`
}

// Item is one line of a list: a proposal, a task or a message.
type Item struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Status is in our own words, and Text in somebody's.
	Status string `json:"status"`
}

// Ledger counts feedback_proposed and feedback_confirmed.
type Ledger struct {
	Tally
	Tier1 Tally `json:"tier1"`
	Tier2 Tally `json:"tier2"`
	// Live were asked in conversation, Held kept back by the budget, and History found by the nightly run.
	Live    Tally `json:"live"`
	Held    Tally `json:"held"`
	History Tally `json:"history"`
}

// Tally is one row of the ledger.
type Tally struct {
	Proposed  int `json:"proposed"`
	Confirmed int `json:"confirmed"`
}

// Timeline is the report's period in even steps.
type Timeline struct {
	// Step is day, week or month.
	Step    string   `json:"step"`
	Periods []Period `json:"periods"`
}

// Period is one step of the timeline.
type Period struct {
	Start       domain.Time `json:"start"`
	Turns       int         `json:"turns"`
	Failures    int         `json:"failures"`
	Corrections int         `json:"corrections"`
	Errors      int         `json:"tool_errors"`
	Refusals    int         `json:"refusals"`
	Tally
	USD float64 `json:"cost_usd"`
}

// The formats.
const (
	Markdown = "md"
	HTML     = "html"
	JSON     = "json"
)

// Write writes the report in one of the formats.
func Write(out io.Writer, r Report, format string) error {
	switch format {
	case Markdown:
		return markdownTemplate().Execute(out, r)
	case HTML:
		return htmlTemplate().Execute(out, r)
	case JSON:
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	}
	return fmt.Errorf("the format %q is unknown; use md, html or json", format)
}
