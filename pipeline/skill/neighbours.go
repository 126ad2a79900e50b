package skill

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
)

// Pool is recent requests of every kind, among which a skill's neighbours are found.
type Pool []pooled

type pooled struct {
	id    string
	terms []string
}

// NewPool indexes the turns' requests.
func NewPool(turns []domain.Turn) (pool Pool) {
	for _, turn := range turns {
		if own := requestTerms(turn); len(own) > 0 {
			pool = append(pool, pooled{turn.ID, own})
		}
	}
	return pool
}

// Without leaves out the turns with these ids.
func (p Pool) Without(ids []string) Pool {
	ids = domain.Set(ids)
	return slices.DeleteFunc(slices.Clone(p), func(r pooled) bool { _, found := slices.BinarySearch(ids, r.id); return found })
}

// Nearest returns the ids of at most limit requests that share words with text, the nearest first.
func (p Pool) Nearest(text string, limit int) []string {
	type scored struct {
		id    string
		score float64
	}
	wanted := terms(text)
	near := only(mapped(p, func(r pooled) scored { return scored{r.id, similarity(wanted, r.terms)} }), func(r scored) bool { return r.score > 0 })
	slices.SortStableFunc(near, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	return mapped(first(near, limit), func(r scored) string { return r.id })
}

// AsksAlike reports whether a turn's request is worded much like one of the others'.
func AsksAlike(turn domain.Turn, others []domain.Turn) bool {
	return alikeAny(requestTerms(turn), mapped(others, requestTerms))
}

func alikeAny(own []string, others [][]string) bool {
	return slices.ContainsFunc(others, func(other []string) bool { return similarity(own, other) >= 0.7 })
}

// follows reports whether a turn did something that the skill describes, so that the skill belongs there.
func follows(turn domain.Turn, file File) bool {
	return slices.Contains(turn.Skills, file.Name) || Performs(turn, file)
}

// Performs reports whether a turn took one of the skill's own steps.
func Performs(turn domain.Turn, file File) bool {
	return slices.ContainsFunc(actionsOf(turn), func(a action) bool {
		return a.kind != look && !a.isCheck() && mentions(file.Body, a.key())
	})
}

// Covers reports whether a live skill is for the job of these turns: they loaded
// it, or it fits their requests and holds their steps or bears the job's name.
func Covers(file File, turns []domain.Turn, r Recipe) bool {
	if most(turns, func(turn domain.Turn) bool { return slices.Contains(turn.Skills, file.Name) }) {
		return true
	}
	ground, name := groundOf(file), terms(strings.ReplaceAll(file.Name, "-", " "))
	asked := mapped(turns, requestTerms)
	fitting := most(asked, func(own []string) bool { return overlap(own, ground) > 0 })
	holdsSteps := most(r.Steps, func(step Line) bool { return mentions(file.Body, step.Key) })
	named := len(name) > 0 && most(asked, func(own []string) bool { return within(name, own) })
	title := terms(r.Title)
	described := len(title) > 1 && within(title, ground) && overlap(name, title) > 0
	return file.Name == r.Name || (fitting && (holdsSteps || named || described))
}

// LoadedSkill returns the skill that most of the turns loaded, or "".
func LoadedSkill(turns []domain.Turn) string {
	var loaded []string
	for _, turn := range turns {
		loaded = append(loaded, turn.Skills...)
	}
	if name, n := commonest(loaded); 2*n > len(turns) {
		return name
	}
	return ""
}

// Fits reports whether a skill's description holds a good part of a turn's request.
func Fits(file File, turn domain.Turn) bool {
	return fit(requestTerms(turn), groundOf(file)) >= goodFit
}
