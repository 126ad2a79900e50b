package skills

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/store"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/pipeline/skill"
	"github.com/debrief-dev/debrief/prompts"
)

// declined is the reason why a pattern gets no draft. It quotes nobody.
type declined string

func (d declined) Error() string { return string(d) }

// drafting is the work on one pattern.
type drafting struct {
	*compiler
	pattern domain.Pattern
	// past holds the pattern's proposals, and pending the one that awaits a person, if any.
	past    history
	pending domain.Proposal
	last    domain.DraftAttempt
	attempt domain.DraftAttempt

	seen   []domain.Turn
	recipe skill.Recipe
	trial  skill.Trial
}

// compile settles what one pattern proposes.
func (c *compiler) compile(ctx context.Context, pattern domain.Pattern) error {
	d := drafting{compiler: c, pattern: pattern, past: c.known.about(pattern), last: c.attempts[pattern.ID]}
	d.pending, _ = d.past.first(func(p domain.Proposal) bool {
		_, taken := history(c.wanted).find(p.ID)
		return !isDecided(p) && p.Maker == maker && p.Draft.Change != domain.RetireSkill && !taken
	})
	d.trial = skill.Trial{Pool: c.pool.Without(pattern.Turns), Skills: c.live}
	near := d.trial.Pool.Nearest(pattern.Title, mostNearest)
	d.attempt = domain.DraftAttempt{Pattern: pattern.ID, Members: d.members(near)}

	var p domain.Proposal
	var err error
	if d.unchanged(slices.Concat(pattern.Turns, near)) {
		p, err = d.asBefore()
	} else {
		p, err = d.draft(ctx, near)
	}
	var reason declined
	switch {
	case errors.As(err, &reason):
		d.attempt.Reason = string(reason)
	case err != nil:
		if d.pending.ID != "" {
			c.want(d.pending)
		}
		return err
	default:
		d.attempt.Proposal, p.Maker = p.ID, maker
		c.want(p)
	}
	if d.attempt == d.last && p.Text == d.pending.Text {
		return nil
	}
	// Stored at once, so that a crash later in the pass repeats no model call.
	return c.w.Store.Tx(ctx, func(tx *store.Store) error {
		if p.ID != "" {
			if err := tx.Propose(ctx, p); err != nil {
				return err
			}
		}
		return tx.SaveDraftAttempt(ctx, d.attempt)
	})
}

func (d *drafting) members(near []string) string {
	parts := slices.Concat(d.pattern.Turns, near, []string{fmt.Sprint(d.pattern.Verified)})
	if strings.HasPrefix(d.last.Reason, "the draft ") {
		parts = append(parts, history(d.wanted).names()...) // Its twin may have gone.
	}
	for _, p := range d.past.where(isDecided) {
		parts = append(parts, fmt.Sprint(p.ID, p.State, p.Live()))
	}
	return domain.Digest(parts...)
}

func (d *drafting) unchanged(turns []string) bool {
	return !d.afresh && d.last.Members == d.attempt.Members && d.last.Proposal == d.pending.ID &&
		!slices.ContainsFunc(sessionsOf(turns), func(session string) bool {
			_, touched := slices.BinarySearch(d.touched, session)
			return touched
		})
}

func (d *drafting) asBefore() (domain.Proposal, error) {
	if d.attempt.Content = d.last.Content; d.last.Reason != "" {
		return domain.Proposal{}, declined(d.last.Reason)
	}
	return d.pending, nil
}

func (d *drafting) draft(ctx context.Context, near []string) (none domain.Proposal, err error) {
	if refused, ok := d.past.first(func(p domain.Proposal) bool { return isAddition(p) && isDecided(p) && !p.Live() }); ok {
		return none, declined(fmt.Sprintf("its skill was turned down; `debrief approve %s` undoes that", refused.ID))
	}
	verified, missed, err := sift(ctx, d.w, d.pattern.Turns)
	switch readable := only(verified, hasText); {
	case err != nil:
		return none, err
	case suffices(d.w, verified) && len(readable) < len(verified) && d.pending.ID != "" && !suffices(d.w, readable):
		return d.pending, nil // Retention retracts nothing.
	case !suffices(d.w, readable):
		settings := d.w.Config.Skills
		return none, declined(fmt.Sprintf("a draft needs %d ✅ turns from %d sessions, none of them private", settings.MinTurns, settings.MinSessions))
	default:
		d.trial.Verified = readable
	}
	if d.trial.Nearest, err = inOrderOf(ctx, d.w, near); err != nil {
		return none, err
	}
	missed = append(missed, only(d.trial.Nearest, func(turn domain.Turn) bool {
		return isMiss(turn) && turn.Marks.Verdict() == domain.Failed && skill.AsksAlike(turn, verified)
	})...)
	misses, err := withNext(ctx, d.w, missed)
	if err != nil {
		return none, err
	}
	d.seen, d.trial.HeldOut = skill.HoldOut(d.trial.Verified)
	d.recipe = skill.Extract(skill.Evidence{Verified: d.seen, Misses: misses, Others: d.trial.Nearest})

	if file, ok := d.covering(); ok {
		return d.amend(ctx, file)
	}
	return d.add(ctx)
}

// covering finds the live skill that is for this job.
func (d *drafting) covering() (skill.File, bool) {
	ours := d.past.where(domain.Proposal.Live).names()
	at := slices.IndexFunc(d.live, func(file skill.File) bool { return slices.Contains(ours, file.Name) })
	if at < 0 {
		at = slices.IndexFunc(d.live, func(file skill.File) bool { return skill.Covers(file, d.trial.Verified, d.recipe) })
	}
	if at < 0 {
		return skill.File{}, false
	}
	return d.live[at], true
}

func (d *drafting) add(ctx context.Context) (none domain.Proposal, err error) {
	if approved, ok := d.past.first(domain.Proposal.Live); ok {
		return none, declined("the skill " + approved.Name + " was approved for it")
	}
	if loaded := skill.ValidName(skill.LoadedSkill(d.trial.Verified)); loaded != "" {
		return none, declined("the agent already loads the skill " + loaded + " for it")
	}
	if len(d.recipe.Steps) == 0 {
		return none, declined("its ✅ turns share no procedure")
	}
	if !d.recipe.Particular() {
		return none, declined("its ✅ turns share only what any agent would do anyway")
	}
	if twin, ok := history(d.wanted).first(d.isTwin); ok {
		return none, declined("the draft " + twin.Name + " covers it")
	}
	if d.recipe.Name, err = d.name(ctx); err != nil {
		return none, err
	}
	if d.sameContent(d.recipe.Markdown()) {
		return d.asBefore()
	}
	note := ""
	if d.model != nil {
		d.recipe, err = skill.Word(ctx, d.model, d.w.Config.Model, d.recipe, d.seen)
		if errors.Is(err, prompts.ErrInvalid) {
			note = " The model's wording did not match the evidence, so it was not used."
		} else if err != nil {
			return none, retryable(err)
		}
	}
	r := d.recipe
	p := d.proposal(r.Name, r.Markdown(), domain.Draft{Change: domain.AddSkill, Steps: skill.Traces(r.Steps, r.Done, r.Pitfalls)})
	p.Title, p.Weight, p.Model, p.Why = r.Title, d.pattern.Verified, r.Model, p.Why+note
	return d.checked(ctx, p)
}

// isTwin reports whether another pattern's draft is for this job, and has all its steps.
func (d *drafting) isTwin(other domain.Proposal) bool {
	file, _ := skill.Parse(other.Text)
	missing, _ := skill.Missing(d.recipe, other.Text, nil)
	return len(missing) == 0 && skill.Covers(file, d.trial.Verified, d.recipe)
}

func (d *drafting) amend(ctx context.Context, file skill.File) (none domain.Proposal, err error) {
	steps, pitfalls := skill.Missing(d.recipe, file.Text, d.known.named(file.Name).ruledOn())
	if len(steps)+len(pitfalls) == 0 {
		return none, declined("the live skill " + file.Name + " covers it")
	}
	if len(history(d.wanted).named(file.Name)) > 0 || d.known.named(file.Name).awaitsOthers(maker) {
		return none, declined("the live skill " + file.Name + " covers it, and a change to that is waiting already")
	}
	steps = skill.Placed(steps, d.recipe, file)
	text := skill.Append(skill.Append(file.Text, "Further steps", steps), "Pitfalls", pitfalls)
	if d.sameContent(text) {
		return d.asBefore()
	}
	p := d.proposal(file.Name, text, domain.Draft{Change: domain.EditSkill, Base: file.Text, Steps: skill.Traces(steps, pitfalls)})
	p.Title, p.Why = "Add what "+file.Name+" leaves out", "The live skill covers this job but lacks these lines. "+p.Why
	return d.checked(ctx, p)
}

// sameContent reports whether the last attempt was made of the same text, cases and model.
func (d *drafting) sameContent(text string) bool {
	model := domain.NoModel
	if d.model != nil {
		model = d.w.Config.Model + skill.PromptVersion()
	}
	parts := slices.Concat([]string{text, model}, domain.TurnIDs(d.seen), domain.TurnIDs(skill.Cases(d.trial.Verified)))
	d.attempt.Content = domain.Digest(parts...)
	// With no model, drafting again is cheap. A dry run has none, and keeps what a model wrote.
	paid := d.model != nil || (d.w.DryRun && d.w.Config.Model != domain.NoModel)
	return paid && (d.attempt.Content == d.last.Content || (d.w.DryRun && d.last.Content != "")) && d.last.Proposal == d.pending.ID
}

func (d *drafting) proposal(name, text string, draft domain.Draft) domain.Proposal {
	evidence := domain.TurnIDs(d.trial.Verified)
	draft.Evals = skill.Evals(name, d.recipe.Steps, d.trial)
	p := newProposal(d.w, name, text, draft)
	p.ID, p.Subject, p.Evidence = domain.NewID("skill", d.pattern.ID, string(draft.Change), fmt.Sprint(len(d.past.where(isDecided)))), d.pattern.ID, evidence
	if d.pending.Name == name && d.pending.Draft.Change == draft.Change {
		p.ID, p.CreatedAt = d.pending.ID, d.pending.CreatedAt
	}
	p.Why = fmt.Sprintf("It rests on %d ✅ turns from %d sessions", len(evidence), len(sessionsOf(evidence)))
	if bulk := len(only(d.trial.Verified, func(turn domain.Turn) bool { return turn.Marks.BulkOnly() })); bulk > 0 {
		p.Why += fmt.Sprintf(", %d of them confirmed in bulk", bulk)
	}
	p.Why += "."
	return p
}

// newProposal has the lowest weight, which suits a change to a skill that is live.
func newProposal(w *jobs.Workspace, name, text string, draft domain.Draft) domain.Proposal {
	file, _ := skill.Parse(text)
	draft.Description = file.Description
	return domain.Proposal{Kind: domain.KindSkill, Name: name, Text: text, Draft: &draft, Weight: 1, Model: domain.NoModel, CreatedAt: w.Now()}
}

func (d *drafting) checked(ctx context.Context, p domain.Proposal) (none domain.Proposal, err error) {
	if p.Draft.Checks, err = skill.Check(ctx, d.model, p.Text, p.Name, d.trial); err != nil {
		return none, retryable(err)
	}
	if failures := skill.Failures(p.Draft.Checks); len(failures) > 0 {
		return none, declined("its draft failed a check (" + strings.Join(failures, "; ") + ")")
	}
	return p, nil
}

func retryable(err error) error {
	if errors.Is(err, domain.ErrDeferred) {
		return err
	}
	return fmt.Errorf("%w; it %w", err, jobs.ErrRetry)
}
