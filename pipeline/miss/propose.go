package miss

import (
	"fmt"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
)

// Proposals returns a note for each tool error that recurs, and a rule for each
// cause that has drawn ruleFailures ❌ in two or more sessions.
func Proposals(groups []domain.MissGroup, ruleFailures int) (proposals []domain.Proposal) {
	for _, g := range groups {
		var p domain.Proposal
		switch {
		case !g.Active() || !slices.ContainsFunc(g.Misses, func(m domain.Miss) bool { return !m.Blanked }):
			continue
		case g.Kind == domain.MissError && (Notable(g) || g.Worked != "" || strings.HasSuffix(g.Title, notThere)):
			p = note(g)
		case g.Failures >= ruleFailures && failedSessions(g) >= 2:
			p = rule(g)
		default:
			continue
		}
		p.ID, p.Subject, p.Private, p.Evidence = domain.NewID(string(p.Kind), g.ID), g.ID, g.Private, g.Turns
		if g.State == domain.MissReopened {
			p.ID = domain.NewID(string(p.Kind), g.ID, g.DecidedAt.Date()) // The last remedy was not enough.
		}
		if g.Private {
			p.User = g.Misses[len(g.Misses)-1].User
		}
		proposals = append(proposals, p)
	}
	return proposals
}

func failedSessions(g domain.MissGroup) int {
	sessions := map[string]bool{}
	for _, m := range g.Misses {
		if m.Kind == domain.MissFailure {
			sessions[domain.SessionOf(m.Turn)] = true
		}
	}
	return len(sessions)
}

func rule(g domain.MissGroup) domain.Proposal {
	text := "Stop this from happening again: " + g.Title
	if request, ok := strings.CutPrefix(g.Title, failedAt); ok {
		text = "Change how the agent handles requests like this, which keep drawing ❌: " + request
	}
	return domain.Proposal{Kind: domain.KindRule, Title: inert.Line(g.Title, 100), Text: text, Weight: g.Count,
		Why: fmt.Sprintf("Marked ❌ %d times in %d sessions. Approving makes it a task for whoever maintains the agent.", g.Failures, failedSessions(g))}
}

func note(g domain.MissGroup) domain.Proposal {
	text := inert.Code(g.Title)
	switch failed, worked := generalised(g); {
	case strings.HasSuffix(g.Title, notThere) && worked == "":
		text = fmt.Sprintf("There is no %s here; do not look for it.", inert.Code(g.Failed))
	case strings.HasSuffix(g.Title, notThere):
		text = fmt.Sprintf("There is no %s here; the file is %s.", inert.Code(g.Failed), inert.Code(g.Worked))
	case worked == "":
		text = fmt.Sprintf("Calls like %s keep failing here with %s.", inert.Code(failed), text)
	default:
		text = fmt.Sprintf("Use %s, not %s, which fails here with %s.", inert.Code(worked), inert.Code(failed), text)
	}
	return domain.Proposal{Kind: domain.KindNote, Title: inert.Line(text, 100), Text: text, Weight: g.Sessions, Model: domain.NoModel,
		Why: fmt.Sprintf("This error recurred in %d sessions. The words come from tool calls and their output, so read them before you approve.", g.Sessions)}
}

// generalised drops the arguments from the usual calls when the same change cured other calls too.
func generalised(g domain.MissGroup) (failed, worked string) {
	failed, worked = openings(g.Failed, g.Worked)
	for _, m := range g.Misses {
		if f, w := openings(m.Request, m.Worked); m.Request != g.Failed && f == failed && w == worked {
			return failed, worked
		}
	}
	return g.Failed, g.Worked
}

// openings replaces the ending that two commands share with "…".
func openings(a, b string) (string, string) {
	as, bs := strings.Fields(a), strings.Fields(b)
	shared := 0
	for shared < min(len(as), len(bs))-1 && as[len(as)-1-shared] == bs[len(bs)-1-shared] {
		shared++
	}
	if shared == 0 {
		return a, b
	}
	return strings.Join(as[:len(as)-shared], " ") + " …", strings.Join(bs[:len(bs)-shared], " ") + " …"
}
