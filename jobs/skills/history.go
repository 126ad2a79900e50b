package skills

import (
	"cmp"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/writers/drafts"
)

// history is skill proposals, in any state.
type history []domain.Proposal

func (h history) where(holds func(domain.Proposal) bool) history {
	return slices.DeleteFunc(slices.Clone(h), func(p domain.Proposal) bool { return p.Draft == nil || !holds(p) })
}

func (h history) first(holds func(domain.Proposal) bool) (domain.Proposal, bool) {
	if found := h.where(holds); len(found) > 0 {
		return found[0], true
	}
	return domain.Proposal{}, false
}

func (h history) find(id string) (domain.Proposal, bool) {
	return h.first(func(p domain.Proposal) bool { return p.ID == id })
}

func (h history) named(name string) history {
	return h.where(func(p domain.Proposal) bool { return p.Name == name })
}

// about returns the proposals that came of a pattern, whatever it was called then: half of their evidence is in it.
func (h history) about(pattern domain.Pattern) history {
	members := domain.Set(pattern.Turns)
	return h.where(func(p domain.Proposal) bool {
		shared := 0
		for _, turn := range p.Evidence {
			if _, found := slices.BinarySearch(members, turn); found {
				shared++
			}
		}
		return p.Subject == pattern.ID || (shared > 0 && 2*shared >= min(len(p.Evidence), len(members)))
	})
}

// ruledOn returns the lines that a person has approved or turned down.
func (h history) ruledOn() (traces []domain.Trace) {
	for _, p := range h.where(isDecided) {
		traces = append(traces, p.Draft.Steps...)
	}
	return traces
}

func isDecided(p domain.Proposal) bool { return p.State != domain.Proposed }

func isAddition(p domain.Proposal) bool { return p.Draft.Change == domain.AddSkill }

// outcome folds the decisions on one name into what the live folder should hold. It is false if none was ever approved.
func (h history) outcome() (live drafts.Live, approved bool) {
	// A forgotten proposal can be rejected afterwards, so its state does not tell.
	once := h.where(func(p domain.Proposal) bool { return p.State == domain.Active || p.ForgottenAt != 0 })
	if len(once) == 0 {
		return live, false
	}
	order := []domain.Change{domain.AddSkill, domain.EditSkill, domain.RetireSkill}
	slices.SortFunc(once, func(a, b domain.Proposal) int {
		return cmp.Or(cmp.Compare(a.DecidedAt, b.DecidedAt), cmp.Compare(a.CreatedAt, b.CreatedAt),
			slices.Index(order, a.Draft.Change)-slices.Index(order, b.Draft.Change), len(a.Text)-len(b.Text))
	})
	live = drafts.Live{Name: once[0].Name, Text: once[0].Draft.Base}
	for _, p := range once {
		live.Replaces = append(live.Replaces, p.Text, p.Draft.Base)
		switch {
		case !p.Live():
			live.Merged = false
		case p.Draft.Change == domain.RetireSkill:
			live.Text, live.Merged = "", p.DecidedVia == domain.ViaPullRequest
		default:
			live.Text, live.Merged = p.Text, p.DecidedVia == domain.ViaPullRequest
		}
	}
	return live, true
}

func (h history) names() []string {
	names := make([]string, len(h))
	for i, p := range h {
		names[i] = p.Name
	}
	return domain.Set(names)
}

// awaitsOthers reports whether another job than this has a proposal waiting.
func (h history) awaitsOthers(maker string) bool {
	_, found := h.first(func(p domain.Proposal) bool { return !isDecided(p) && p.Maker != maker })
	return found
}
