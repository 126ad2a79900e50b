// Package cluster groups requests for the same job, and texts that say the same
// thing. It is not a public API.
package cluster

import (
	"cmp"
	"slices"

	"github.com/debrief-dev/debrief/internal/words"
)

// Texts groups texts whose words.Similarity is at least threshold; 0.5 suits
// short sentences. Every index is in one group, a lone text in its own. Larger
// groups come first, and the time is linear in the number of texts.
func Texts(texts []string, threshold float64) [][]int {
	const recent = 20
	var leaders []vector
	var groups [][]int
	holders := map[uint32][]int{}
	for i, text := range texts {
		v := termVector(text)
		best, bestScore := len(groups), float32(threshold)-1e-6
		for _, e := range v {
			for _, g := range holders[e.feature][max(0, len(holders[e.feature])-recent):] {
				if score := v.dot(leaders[g]); score > bestScore {
					best, bestScore = g, score
				}
			}
		}
		if best == len(groups) {
			leaders, groups = append(leaders, v), append(groups, nil)
			for _, e := range v {
				holders[e.feature] = append(holders[e.feature], best)
			}
		}
		groups[best] = append(groups[best], i)
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	return groups
}

func termVector(text string) vector {
	terms := words.Terms(text)
	if len(terms) == 0 {
		terms = []string{text}
	}
	entries := make([]entry, len(terms))
	for i, term := range terms {
		entries[i] = entry{hash(term), 1}
	}
	return tidy(entries).scale(1)
}
