package feedback

import (
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/words"
)

// Candidates are what a correction may be about, each list the latest first.
type Candidates struct {
	Viewed   []domain.Referent
	Previous []domain.Referent
	// Today and Earlier are turns that the agent began.
	Today, Earlier []domain.Referent
}

// Nearest returns the candidate that a message is about if its words say nothing else.
func (c Candidates) Nearest() domain.Referent {
	return append(slices.Concat(c.Viewed, c.Previous, c.Today), domain.Referent{})[0]
}

// Resolve returns the first candidate that the message's words fit, or else the
// nearest. Its ID is empty if there is none.
func (g *Gate) Resolve(prompt string, c Candidates) domain.Referent {
	said := g.Stance(prompt)
	all := slices.Concat(c.Viewed, c.Previous, c.Today, c.Earlier)
	isNamed := func(r domain.Referent) bool {
		return sharesAny(words.Terms(r.Job), slices.Concat(said.outputs, said.Terms))
	}
	isQuoted := func(r domain.Referent) bool { return said.Describes(r.Text) }
	// "This morning's list" is some job's work, whatever was said since.
	isOutput := func(r domain.Referent) bool { return len(said.outputs) > 0 && r.Job != "" }
	for _, fits := range []func(domain.Referent) bool{isNamed, isQuoted, isOutput} {
		if i := slices.IndexFunc(all, fits); i >= 0 {
			return all[i]
		}
	}
	return c.Nearest()
}

// Vague reports whether a line cannot be understood without knowing what it points at.
func (g *Gate) Vague(line string) bool {
	m := g.read(line)
	return m.has(pointer) || len(m.stance().Terms) == 0
}
