package domain

import (
	"cmp"
	"fmt"
	"slices"
)

// Merge returns the turn with whatever is fuller in another copy of it, and
// whether that changed anything. Text and steps are weighed apart, because a
// chat host has the text and only the bot has the steps. Copies give the same
// result in any order, unless one is Current.
func (t Turn) Merge(other Turn) (Turn, bool) {
	changed := false
	if order := compareText(other, t); order > 0 || (order < 0 && other.Current && other.ID == t.ID) {
		t.At, t.Seq, t.User, t.Job, t.Scripted = other.At, other.Seq, other.User, other.Job, other.Scripted
		t.Prompt, t.Reply, t.AnswerAt = other.Prompt, other.Reply, other.AnswerAt
		changed = true
	}
	if compareSteps(other.Steps, t.Steps) > 0 {
		t.Steps, changed = other.Steps, true
	}
	if other.Interrupted && !t.Interrupted {
		t.Interrupted, changed = true, true
	}
	if skills := Set(t.Skills, other.Skills); len(skills) > len(Set(t.Skills)) {
		t.Skills, changed = skills, true
	}
	return t, changed
}

func compareText(a, b Turn) int {
	order := cmp.Or(cmp.Compare(len(a.Prompt)+len(a.Reply), len(b.Prompt)+len(b.Reply)),
		cmp.Compare(a.Prompt, b.Prompt), cmp.Compare(a.Reply, b.Reply))
	if a.ID != b.ID {
		return order // A fork's times are the copy's, not the turn's.
	}
	return cmp.Or(order, cmp.Compare(a.Job, b.Job), cmp.Compare(a.User, b.User), cmp.Compare(b.At, a.At))
}

func compareSteps(a, b []Step) int {
	if slices.Equal(a, b) {
		return 0
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(stepBytes(a), stepBytes(b)), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
}

func stepBytes(steps []Step) int {
	size := 0
	for _, step := range steps {
		size += len(step.Input) + len(step.Output)
		if !step.OK {
			size++ // A step is OK until its result says otherwise.
		}
	}
	return size
}

// Set returns the distinct members of lists, sorted.
func Set(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Merge returns the session with what another sight of it adds, the same in any order.
func (s Session) Merge(other Session) Session {
	s.ID, s.Source = other.ID, cmp.Or(s.Source, other.Source)
	s.Project, s.Channel = max(s.Project, other.Project), max(s.Channel, other.Channel)
	s.Private = s.Private || other.Private
	s.LastAt, s.EndedAt = max(s.LastAt, other.LastAt), max(s.EndedAt, other.EndedAt)
	return s
}
