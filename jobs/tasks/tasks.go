// Package tasks keeps the Q tasks (Tier 2). It is not a public API.
package tasks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
	"github.com/debrief-dev/debrief/internal/store"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/prompts"
	"github.com/debrief-dev/debrief/writers/qtasks"
)

// ErrTaken is wrapped by the error for claiming a task that is done, or is someone else's.
var ErrTaken = errors.New("cannot be claimed")

// ID returns the id of the task that a rule proposal becomes.
func ID(proposal string) string { return domain.NewID("task", proposal) }

// OnDecision makes a task of an approved rule, and withdraws it when the rule is
// forgotten. It runs in the transaction that stores a decision on any proposal.
func OnDecision(ctx context.Context, _ *jobs.Workspace, tx *store.Store, p domain.Proposal) error {
	if p.Kind != domain.KindRule {
		return nil
	}
	if !p.Live() {
		return tx.WithdrawTask(ctx, p.ID)
	}
	entry, err := tx.LastProposed(ctx, p.ID)
	if err != nil {
		return err
	}
	if entry.Turn == "" && len(p.Evidence) > 0 {
		// Nobody put it in words, as with a ❌: the request and its reply stand in.
		entry.Turn = p.Evidence[len(p.Evidence)-1]
		entry.Referent = entry.Turn
	}
	return tx.AddTask(ctx, domain.Task{ID: ID(p.ID), Proposal: p.ID, UtteranceID: entry.Turn, ReferentID: entry.Referent, CreatedAt: p.DecidedAt})
}

// List returns every task: open, then claimed, then done.
func List(ctx context.Context, w *jobs.Workspace) ([]domain.Task, error) {
	tasks, err := w.Store.Tasks(ctx)
	for i := 0; i < len(tasks) && err == nil; i++ {
		tasks[i], err = describe(ctx, w.Store, tasks[i])
	}
	return tasks, err
}

// Find returns the task with this id, or that was made from this proposal.
func Find(ctx context.Context, w *jobs.Workspace, id string) (domain.Task, error) {
	return find(ctx, w.Store, id)
}

func find(ctx context.Context, s *store.Store, id string) (domain.Task, error) {
	tasks, err := s.Tasks(ctx)
	if err != nil {
		return domain.Task{}, err
	}
	if i := slices.IndexFunc(tasks, func(t domain.Task) bool { return t.ID == id || t.Proposal == id }); i >= 0 {
		return describe(ctx, s, tasks[i])
	}
	return domain.Task{}, fmt.Errorf("task %s: %w; `debrief tasks` lists them", id, domain.ErrNotFound)
}

// Claim gives an open task to one worker.
func Claim(ctx context.Context, w *jobs.Workspace, id, by string) (domain.Task, error) {
	return change(ctx, w, id, func(t *domain.Task) error {
		if t.State == domain.TaskDone {
			return fmt.Errorf("%s %w: it is done", t.ID, ErrTaken)
		}
		if t.State == domain.TaskClaimed && t.ClaimedBy != by {
			return fmt.Errorf("%s %w: %s has it; `debrief tasks release %s` frees it", t.ID, ErrTaken, t.ClaimedBy, t.ID)
		}
		t.State, t.ClaimedBy = domain.TaskClaimed, by
		return nil
	})
}

// Finish marks a task done. Finishing it again changes nothing.
func Finish(ctx context.Context, w *jobs.Workspace, id, by string) (domain.Task, error) {
	return change(ctx, w, id, func(t *domain.Task) error {
		t.State, t.ClaimedBy, t.DoneAt = domain.TaskDone, cmp.Or(t.ClaimedBy, by), cmp.Or(t.DoneAt, w.Now())
		return nil
	})
}

// Release makes a claimed or finished task open again.
func Release(ctx context.Context, w *jobs.Workspace, id string) (domain.Task, error) {
	return change(ctx, w, id, func(t *domain.Task) error {
		t.State, t.ClaimedBy, t.DoneAt = domain.TaskOpen, "", 0
		return nil
	})
}

func change(ctx context.Context, w *jobs.Workspace, id string, edit func(*domain.Task) error) (task domain.Task, err error) {
	err = w.Store.Tx(ctx, func(tx *store.Store) error {
		if task, err = find(ctx, tx, id); err != nil {
			return err
		}
		if err := edit(&task); err != nil {
			return err
		}
		return tx.SetTaskState(ctx, task)
	})
	return task, err
}

// quoteLimit is the most bytes quoted of an utterance or a referent.
const quoteLimit = 2000

// describe fills in a task's words. One that is not private quotes nothing that is.
func describe(ctx context.Context, s *store.Store, task domain.Task) (domain.Task, error) {
	rule, err := s.Proposal(ctx, task.Proposal)
	if err != nil {
		return task, err
	}
	turns, err := s.TurnTexts(ctx, append([]string{task.ReferentID}, rule.Evidence...))
	if err != nil {
		return task, err
	}
	task.Title, task.User, task.Private, task.Evidence = rule.Title, rule.User, rule.Private, rule.Evidence
	task.Utterance, task.Referent = rule.Text, task.ReferentID
	var history []domain.Turn
	for _, turn := range turns {
		if !turn.Shareable() && !rule.Private {
			continue
		}
		if turn.ID == task.ReferentID && turn.Reply != "" {
			task.Referent += ": " + prompts.Clip(turn.Answer(), quoteLimit)
		}
		switch {
		case turn.Typed() == "":
		case turn.ID == task.UtteranceID:
			task.Utterance = prompts.Clip(turn.Typed(), quoteLimit)
		case turn.ID != task.ReferentID:
			history = append(history, turn)
		}
	}
	task.Brief = qtasks.Brief(task, rule, task.Referent, history)
	if task.Referent != task.ReferentID {
		return task, nil
	}
	// What a person viewed may be theirs alone, so the brief only names it.
	seen, err := s.ViewedText(ctx, rule.User, task.ReferentID, task.CreatedAt)
	if seen != "" {
		task.Referent += ": " + inert.Line(seen, quoteLimit)
	}
	return task, err
}
