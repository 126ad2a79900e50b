package skills

import (
	"context"
	"fmt"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/pipeline/skill"
)

// Redescribe proposes a better description for a live skill that requests for its job did not load. missed holds
// the ids of those turns. The caller stores the result, which is empty if there is nothing to propose.
func Redescribe(ctx context.Context, w *jobs.Workspace, name string, missed []string) ([]domain.Proposal, error) {
	m, err := newMending(ctx, w, name, missed)
	if err != nil || len(domain.SessionsOf(domain.TurnIDs(m.turns))) < 2 {
		return nil, err
	}
	text, added := skill.Redescribe(m.file.Text, m.turns)
	if text == m.file.Text {
		return nil, nil
	}
	p := newProposal(w, name, text, domain.Draft{Change: domain.EditSkill, Base: m.file.Text, Steps: skill.Traces([]skill.Line{added})})
	p.Title = "Describe " + name + " in the words that people ask with"
	p.Why = fmt.Sprintf("%d requests for its job did not load it.", len(m.turns))
	return m.offer(ctx, p, "description")
}

// Mend answers the ❌ on turns that loaded a live skill, whose ids are in failed: with the pitfalls that they
// teach, or else with its retirement. The caller stores the result, which is empty if there is nothing to propose.
func Mend(ctx context.Context, w *jobs.Workspace, name string, failed []string) ([]domain.Proposal, error) {
	m, err := newMending(ctx, w, name, failed)
	if m.turns = only(m.turns, isMiss); err != nil || len(m.turns) == 0 {
		return nil, err
	}
	misses, err := withNext(ctx, w, newest(m.turns, mostMisses))
	if err != nil {
		return nil, err
	}
	why := fmt.Sprintf("%d turns that loaded it were marked ❌.", len(m.turns))
	_, pitfalls := skill.Missing(skill.Extract(skill.Evidence{Verified: m.trial.Verified, Misses: misses}), m.file.Text, m.past.ruledOn())
	pitfalls = slices.DeleteFunc(pitfalls, func(line skill.Line) bool { return !line.Particular })
	if len(pitfalls) == 0 {
		return m.offer(ctx, retirement(w, name, m.file.Text, why+" They suggest no small change."), "retirement")
	}
	p := newProposal(w, name, skill.Append(m.file.Text, "Pitfalls", pitfalls), domain.Draft{Change: domain.EditSkill, Base: m.file.Text, Steps: skill.Traces(pitfalls)})
	p.Title, p.Why = "Add to "+name+" what went wrong with it", why
	return m.offer(ctx, p, "pitfalls")
}

// mending is a live skill, and turns that speak against it.
type mending struct {
	file  skill.File
	past  history
	trial skill.Trial
	turns []domain.Turn
}

// newMending keeps only the turns that are on the skill's own job, so that nothing unrelated is patched into it.
func newMending(ctx context.Context, w *jobs.Workspace, name string, ids []string) (m mending, err error) {
	live, err := liveSkills(w)
	file, found := findSkill(live, name)
	if err != nil || !found || len(ids) == 0 {
		return m, err
	}
	if m.past, err = w.Store.Proposals(ctx, domain.KindSkill); err != nil {
		return m, err
	}
	m.file, m.past = file, m.past.named(name)
	trial, pattern, err := trialFor(ctx, w, file, ids...)
	if err != nil {
		return m, err
	}
	turns, err := w.Store.Turns(ctx, ids)
	m.trial, m.turns = trial, only(turns, func(turn domain.Turn) bool {
		own := slices.Contains(pattern.Turns, turn.ID) || skill.AsksAlike(turn, trial.Verified) || (pattern.ID == "" && skill.Fits(file, turn)) ||
			slices.Contains(turn.Skills, name) && skill.Performs(turn, file) // One job is asked for in many words.
		return own && turn.Shareable() && hasText(turn)
	})
	// What was answered before, by a yes or a no, is not brought up again.
	for _, p := range m.past.where(func(p domain.Proposal) bool { return isDecided(p) && !isAddition(p) }) {
		m.turns = only(m.turns, func(turn domain.Turn) bool { return !slices.Contains(p.Evidence, turn.ID) })
	}
	return m, err
}

// offer returns the proposal, unless it fails a check or Compile has one waiting for the same skill.
// A waiting edit does not hold up a retirement: Compile withdraws it.
func (m mending) offer(ctx context.Context, p domain.Proposal, purpose string) (offered []domain.Proposal, err error) {
	if _, waiting := m.past.first(func(other domain.Proposal) bool {
		return !isDecided(other) && other.Maker == maker && (p.Draft.Change == domain.EditSkill || other.Draft.Change == domain.RetireSkill)
	}); waiting {
		return nil, nil
	}
	p.ID, p.Evidence = domain.NewID("skill", p.Name, purpose, fmt.Sprint(len(m.past.where(isDecided)))), domain.TurnIDs(m.turns)
	if p.Draft.Change == domain.EditSkill {
		if p.Draft.Checks, err = skill.Check(ctx, nil, p.Text, p.Name, m.trial); err != nil || len(skill.Failures(p.Draft.Checks)) > 0 {
			return nil, err
		}
	}
	return []domain.Proposal{p}, nil
}
