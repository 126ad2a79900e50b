// Package yui acts on Yui's reactions, which are instructions and not verdicts. It is not a public API.
package yui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/schemas"
)

// quoteLength is how much of an agent's message stands for it, as on the wire.
const quoteLength = 200

// Item is an agent's message that a person put off or declined.
type Item struct {
	Turn string `json:"turn"`
	User string `json:"user"`
	// Text is the start of the message, on one line. It is not to be trusted.
	Text string      `json:"text"`
	At   domain.Time `json:"at"`
	// Priority is set by 🔥.
	Priority bool `json:"priority"`
}

// Lists are the suggestions that people have not taken up. They hold nothing private.
type Lists struct {
	// Backlog has the 🔥 items, newest first, and then the ⏳ items, oldest first.
	Backlog []Item `json:"backlog"`
	// Declined has the 👎 items, newest first.
	Declined []Item `json:"declined"`
}

// reacted is a reaction that stands, with the message that it is on.
type reacted struct {
	turn   domain.Turn
	mark   domain.Mark
	signal schemas.Signal
}

// standing returns the reactions that stand, oldest first.
func standing(ctx context.Context, w *jobs.Workspace) ([]reacted, error) {
	turns, err := w.Store.TurnsMarkedOn(ctx, schemas.HostYui)
	var all []reacted
	for _, turn := range turns {
		for _, mark := range turn.Marks {
			if mark.Cause.Host == schemas.HostYui && !turn.Marks.Has(schemas.Outdated) {
				all = append(all, reacted{turn, mark, meant(w.Store.Policy().Reactions, mark)})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b reacted) int { return cmp.Compare(a.mark.At, b.mark.At) })
	return all, err
}

// meant returns what a person meant. Their own meaning wins over the emoji's, and is no signal unless the table knows it.
func meant(table schemas.Reactions, mark domain.Mark) schemas.Signal {
	if mark.Meaning == "" {
		return mark.Signal
	}
	for _, row := range table.Of(schemas.HostYui) {
		if strings.EqualFold(row.Meaning, mark.Meaning) {
			return row.Signal
		}
	}
	return ""
}

// List returns the backlog and the declined suggestions.
func List(ctx context.Context, w *jobs.Workspace) (Lists, error) {
	all, err := standing(ctx, w)
	lists := Lists{Backlog: []Item{}, Declined: []Item{}}
	var first []Item
	for _, r := range all {
		if r.turn.Blanked || r.turn.Reply == "" || !r.turn.Shareable() {
			continue
		}
		item := Item{Turn: r.turn.ID, User: r.mark.User, Text: inert.Line(r.turn.Answer(), quoteLength), At: r.mark.At, Priority: r.signal == schemas.Priority}
		switch {
		case item.Priority:
			first = append(first, item)
		case r.signal == schemas.Later:
			lists.Backlog = append(lists.Backlog, item)
		case r.signal == schemas.Decline:
			lists.Declined = append(lists.Declined, item)
		}
	}
	slices.Reverse(first)
	slices.Reverse(lists.Declined)
	lists.Backlog = slices.Insert(lists.Backlog, 0, first...)
	return lists, err
}

const maker = "yui"

// Propose proposes a preference for each ❤️, and withdraws one whose ❤️ has gone.
func Propose(ctx context.Context, w *jobs.Workspace) error {
	return w.Store.IfChanged(ctx, maker, func(int64) error {
		all, err := standing(ctx, w)
		if err != nil {
			return err
		}
		var wanted []domain.Proposal
		for _, r := range all {
			if r.signal == schemas.Love && r.turn.Reply != "" {
				wanted = append(wanted, r.preference())
			}
		}
		return w.Store.SyncProposals(ctx, maker, wanted)
	})
}

func (r reacted) preference() domain.Proposal {
	text := fmt.Sprintf("More like this: “%s”", inert.Line(r.turn.Answer(), quoteLength))
	return domain.Proposal{ID: domain.NewID(string(domain.KindPreference), maker, r.turn.ID, r.mark.User), Kind: domain.KindPreference,
		Title: inert.Line(text, 80), Text: text, Why: "They reacted " + r.mark.Emoji + " to this message. The words are the agent's.",
		User: r.mark.User, Job: r.turn.Job, Project: r.turn.Project, Private: !r.turn.Shareable(), Weight: 1, Model: domain.NoModel,
		CreatedAt: r.mark.At, Evidence: []string{r.turn.ID}}
}
