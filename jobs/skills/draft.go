package skills

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/store"
	"github.com/debrief-dev/debrief/pipeline/skill"
)

// declined is the reason why a pattern gets no draft. It quotes nobody.
type declined string

func (d declined) Error() string { return string(d) }

const twinReason = "it is covered by the draft "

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
	sources, err := d.sources(ctx, near)
	if err != nil {
		return err
	}
	d.attempt = domain.DraftAttempt{Pattern: pattern.ID, Members: d.members(sources)}

	var p domain.Proposal
	if d.unchanged(sources) {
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

// sources returns the turns that a draft may take words from. Other traffic leaves a draft, and its pull request, as it is.
func (d *drafting) sources(ctx context.Context, near []string) ([]string, error) {
	judged, err := d.w.Store.JudgedAmong(ctx, near)
	marked := slices.DeleteFunc(slices.Clone(near), func(id string) bool { return len(judged[id].Marks) == 0 })
	return slices.Concat(d.pattern.Judged, marked), err
}

func (d *drafting) members(sources []string) string {
	parts := slices.Concat(sources, []string{fmt.Sprint(d.pattern.Verified)})
	if strings.HasPrefix(d.last.Reason, twinReason) {
		parts = append(parts, history(d.wanted).names()...) // Its twin may have gone.
	}
	for _, p := range d.past.where(isDecided) {
		parts = append(parts, fmt.Sprint(p.ID, p.State, p.Live()))
	}
	return domain.Digest(parts...)
}

func (d *drafting) unchanged(turns []string) bool {
	return !d.afresh && d.last.Members == d.attempt.Members && d.last.Proposal == d.pending.ID &&
		!slices.ContainsFunc(turns, func(turn string) bool {
			_, touched := slices.BinarySearch(d.touched, domain.SessionOf(turn))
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
	verified, missed, err := sift(ctx, d.w, d.pattern.Judged)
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
