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
		if own := terms(request(turn)); len(own) > 0 {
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
func (p Pool) Nearest(text string, limit int) (ids []string) {
	wanted := terms(text)
	near := slices.DeleteFunc(slices.Clone(p), func(r pooled) bool { return overlap(r.terms, wanted) == 0 })
	slices.SortStableFunc(near, func(a, b pooled) int { return cmp.Compare(similarity(b.terms, wanted), similarity(a.terms, wanted)) })
	for _, r := range near[:min(len(near), limit)] {
		ids = append(ids, r.id)
	}
	return ids
}

// AsksAlike reports whether a turn's request is worded much like one of the others'.
func AsksAlike(turn domain.Turn, others []domain.Turn) bool {
	own := terms(request(turn))
	return slices.ContainsFunc(others, func(other domain.Turn) bool { return similarity(own, terms(request(other))) >= 0.7 })
}

// follows reports whether a turn did something that the skill describes, so that the skill belongs there.
func follows(turn domain.Turn, file File) bool {
	return slices.Contains(turn.Skills, file.Name) || slices.ContainsFunc(actionsOf(turn), func(a action) bool {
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
	fitting := most(turns, func(turn domain.Turn) bool { return fit(terms(request(turn)), ground) > 0 })
	holdsSteps := most(r.Steps, func(step Line) bool { return mentions(file.Body, step.Key) })
	named := len(name) > 0 && most(turns, func(turn domain.Turn) bool { return overlap(name, terms(request(turn))) == len(name) })
	title := terms(r.Title)
	described := len(title) > 1 && overlap(title, ground) == len(title) && overlap(name, title) > 0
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
	return fit(terms(request(turn)), groundOf(file)) >= goodFit
}
