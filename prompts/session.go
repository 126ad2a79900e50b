package prompts

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/schemas"
)

const (
	// shortestExcerpt is the least of a prompt or a reply that is worth showing, in bytes.
	shortestExcerpt = 200
	// markedShare is how many times more room a marked turn's text gets.
	markedShare = 8
)

// Fit writes a session's turns in at most budget bytes, and says how many it
// left out. It shortens all texts first. Then it leaves out unmarked turns,
// from the middle, and only after that shortens marked turns to their headings.
func Fit(turns []domain.Turn, budget int) (text string, omitted int) {
	views := make([]view, len(turns))
	marked := 0
	for i := range turns {
		views[i] = newView(turns, i)
		if len(turns[i].Marks) > 0 {
			marked++
		}
	}
	fromEnds := func(v view) int { return min(v.index, len(turns)-v.index) }
	slices.SortStableFunc(views, func(a, b view) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(fromEnds(a), fromEnds(b)))
	})
	excerpt := largest(shortestExcerpt, func(limit int) bool { return size(views[:marked], limit, budget) <= budget })
	kept := views[:largest(len(views), func(n int) bool { return size(views[:n], excerpt, budget) <= budget })]
	excerpt += largest(budget, func(more int) bool { return size(kept, excerpt+more, budget) <= budget })

	slices.SortFunc(kept, func(a, b view) int { return cmp.Compare(a.index, b.index) })
	var out strings.Builder
	for _, v := range kept {
		out.WriteString(v.render(excerpt))
	}
	return out.String(), len(turns) - len(kept)
}

// largest returns the highest number up to most that fits, or 0.
func largest(most int, fits func(int) bool) int {
	if fits(most) {
		return most
	}
	return sort.Search(most, func(n int) bool { return !fits(n + 1) })
}

// size stops counting once it is over the budget, so a huge session costs little more than a small one.
func size(views []view, excerpt, budget int) int {
	total := 0
	for i := 0; i < len(views) && total <= budget; i++ {
		total += len(views[i].render(excerpt))
	}
	return total
}

// rank orders turns by how much they have to teach.
func (v view) rank() int {
	switch marks := v.turn.Marks; {
	case marks.Has(schemas.Failure):
		return 0
	case len(marks) > 0:
		return 1
	case v.answersMiss:
		return 2
	case len(inferred(v.turn)) > 0:
		return 3
	}
	return 4
}
