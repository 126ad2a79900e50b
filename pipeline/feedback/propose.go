package feedback

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
)

// The makers of feedback proposals: the nightly run, and the live gate.
const (
	FromHistory      = "corrections"
	FromConversation = "turn"
)

// The prefix of ids does not tell the tier, which a person may change.
const idPrefix = "fb"

// Proposal returns a correction as a proposal of its own.
func Proposal(c domain.Correction) domain.Proposal {
	p := domain.Proposal{ID: domain.NewID(idPrefix, c.User, cmp.Or(c.Turn, c.Line+c.At.Date())), Kind: c.Kind, State: domain.Proposed,
		Title: inert.Line(c.Line, 100), Text: c.Line, User: c.User, Job: c.Job, Private: c.Private, Model: c.Model, CreatedAt: c.At}
	switch {
	case c.Kind == domain.KindRule:
		p.Why = "Tier 2: it changes a rule, a recipe or code, so approving it makes a Q task."
	case c.Unsure:
		p.Why = "Tier 1, a standing preference, for want of a reason to call it a rule."
	default:
		p.Why = "Tier 1, a standing preference."
	}
	if c.Model == domain.NoModel {
		p.Why += " These are the person's own words; no model read them."
	}
	return Supported(p, c)
}

// Supported returns a proposal with more corrections among its evidence.
func Supported(p domain.Proposal, more ...domain.Correction) domain.Proposal {
	p.Evidence = slices.Clone(p.Evidence)
	for _, c := range more {
		if p.Private = p.Private || c.Private; c.Turn != "" {
			p.Evidence = append(p.Evidence, c.Turn)
		}
	}
	p.Evidence = domain.Set(p.Evidence)
	p.Weight = max(1, len(p.Evidence))
	if p.BrokenRule() && !p.Edited {
		p.Title = inert.Line(fmt.Sprintf("Rule exists, broken %s: %s", Times(p.Weight), p.Text), 100)
	}
	return p
}

// Reworded returns a proposal with the wording or the tier that its person chose.
func Reworded(p domain.Proposal, answer Answer) domain.Proposal {
	if answer.Line != "" {
		p.Title, p.Text, p.Edited = inert.Line(answer.Line, 100), answer.Line, true
	}
	if answer.Kind != "" {
		p.Kind, p.Why = answer.Kind, fmt.Sprintf("Tier %d, by the person's own choice.", answer.Kind.Tier())
	}
	return p
}

// Broken returns the proposal to enforce a written rule, with no evidence yet.
func Broken(rule Rule, at domain.Time) domain.Proposal {
	return domain.Proposal{ID: domain.NewID(idPrefix, "broken", rule.Text), Kind: domain.KindRule, State: domain.Proposed,
		Text: rule.Text, Subject: rule.File, Model: domain.NoModel, CreatedAt: at,
		Why: fmt.Sprintf("%s already says this, and people still had to. Another line will not help, so it is Tier 2: enforce it with a check or a hook.", rule.File)}
}

// Overruled returns the proposal to enforce a preference under which a miss has recurred in some turns.
func Overruled(preference domain.Proposal, turns []string, private bool, at domain.Time) domain.Proposal {
	times := Times(len(turns))
	return domain.Proposal{ID: domain.NewID(idPrefix, "overruled", preference.ID), Kind: domain.KindRule,
		Title: inert.Line(fmt.Sprintf("Preference broken %s: %s", times, preference.Text), 100), Text: preference.Text,
		Subject: preference.ID, User: preference.User, Job: preference.Job, Private: preference.Private || private, Model: preference.Model,
		CreatedAt: at, Evidence: domain.Set(preference.Evidence, turns), Weight: len(turns),
		Why: fmt.Sprintf("The preference %s has been in force since %s, and its miss has recurred %s. Prose is not changing the behaviour, so it is Tier 2.",
			preference.ID, preference.DecidedAt.Date(), times)}
}

// Times words a count.
func Times(n int) string {
	if n == 1 {
		return "1 time"
	}
	return fmt.Sprintf("%d times", n)
}

// Gather returns what history proposes, given its corrections oldest first:
// written rules that were broken, and new lines with their repeats merged.
func (s Standing) Gather(corrections []domain.Correction) (proposals []domain.Proposal) {
	var fresh groups
	under := map[string][]domain.Correction{}
	file := func(p domain.Proposal, c domain.Correction) {
		if under[p.ID] = append(under[p.ID], c); len(under[p.ID]) == 1 {
			proposals = append(proposals, p)
		}
	}
	for _, c := range corrections {
		if rule, ok := s.RuleFor(s.gate.Stance(c.Said)); ok {
			file(Broken(rule, c.At), c)
			continue
		}
		if !c.Lasting && !c.Instruction {
			continue
		}
		line := s.gate.Stance(c.Line)
		if known, ok := s.Related(c, line, Repeats, isSettledOrAsked); ok && known.State == domain.Proposed {
			file(known, c)
		} else if !ok && !s.covered(c, line) {
			fresh.add(c, line)
		}
	}
	for i, p := range proposals {
		proposals[i] = Supported(p, under[p.ID]...)
	}
	for _, g := range fresh.all {
		if p, ok := s.merged(g); ok {
			proposals = append(proposals, p)
		}
	}
	return proposals
}

// isSettledOrAsked is true of what history must not propose again.
func isSettledOrAsked(p domain.Proposal) bool {
	return p.State != domain.Proposed || p.Maker == FromConversation
}

// merged returns a group's proposal, if it lasts: it sounds so, or was said in several sessions.
func (s Standing) merged(g *group) (domain.Proposal, bool) {
	sessions := map[string]bool{}
	for _, c := range g.members {
		sessions[domain.SessionOf(c.Turn)] = true
	}
	best := slices.IndexFunc(g.members, func(c domain.Correction) bool { return c.Lasting })
	if best < 0 && len(sessions) < 2 {
		return domain.Proposal{}, false
	}
	c := g.members[max(0, best)]
	p := Supported(Proposal(c), g.members...)
	if live, ok := s.Related(c, s.gate.Stance(c.Line), Contradicts, IsLivePreference); ok {
		p.Why += fmt.Sprintf(" It contradicts the live preference %s; forget that one if you approve this.", live.ID)
	}
	return p, true
}

// group is one person's corrections that repeat the first of them.
type group struct {
	stance  Stance
	members []domain.Correction
}

type groups struct {
	all    []*group
	byTerm map[[2]string][]*group
}

func (gs *groups) add(c domain.Correction, line Stance) {
	// Looking only at a term's latest groups keeps the time linear.
	const latest = 100
	for _, term := range line.Terms {
		near := gs.byTerm[[2]string{c.User, term}]
		for _, g := range near[max(0, len(near)-latest):] {
			if job := g.members[0].Job; (job == c.Job || job == "" || c.Job == "") && g.stance.Relate(line) == Repeats {
				g.members = append(g.members, c)
				return
			}
		}
	}
	if gs.byTerm == nil {
		gs.byTerm = map[[2]string][]*group{}
	}
	g := &group{line, []domain.Correction{c}}
	gs.all = append(gs.all, g)
	for _, term := range line.Terms {
		key := [2]string{c.User, term}
		gs.byTerm[key] = append(gs.byTerm[key], g)
	}
}
