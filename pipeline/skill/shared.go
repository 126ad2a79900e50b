package skill

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
)

// group is one action as several turns took it: the last time that it worked in each.
type group []action

func (g group) turns() []string {
	ids := make([]string, len(g))
	for i, a := range g {
		ids[i] = a.turn
	}
	return ids
}

func countSessions(turns []string) int {
	sessions := make([]string, len(turns))
	for i, id := range turns {
		sessions[i] = domain.SessionOf(id)
	}
	return len(domain.Set(sessions))
}

// quorum says when turns share something.
type quorum struct{ turns, sessions int }

// quorumOf asks for three in five of the turns, and more than one session if there is more than one.
func quorumOf(turns []string) quorum {
	return quorum{(3*len(turns) + 4) / 5, min(2, countSessions(turns))}
}

func (q quorum) met(turns []string) bool {
	return len(turns) >= q.turns && countSessions(turns) >= q.sessions
}

// groupActions gathers each turn's working actions by key. Retries and dead ends fall away here.
func groupActions(byTurn [][]action) map[string]group {
	groups := map[string]group{}
	for _, actions := range byTurn {
		for _, a := range actions {
			if !a.ok {
				continue
			}
			g := groups[a.key()]
			if last := len(g) - 1; last >= 0 && g[last].turn == a.turn {
				g = g[:last]
			}
			groups[a.key()] = append(g, a)
		}
	}
	return groups
}

// refineKeys lets the evidence say what one action is. "deploy staging" and
// "deploy prod" are two if turns run both, and otherwise one with an input.
// Edits of files that differ are one if they are of a kind and in one folder.
func refineKeys(byTurn [][]action, q quorum) {
	for deepen(byTurn, q) {
	}
	groups := groupActions(byTurn)
	for _, actions := range byTurn {
		for i, a := range actions {
			if a.kind == edit && !q.met(groups[a.key()].turns()) && path.Dir(a.key()) != "." {
				actions[i].head = []string{path.Dir(a.key()) + "/*" + path.Ext(a.key())}
			}
		}
	}
}

func deepen(byTurn [][]action, q quorum) (changed bool) {
	next := map[string]map[string][]string{} // key → the word after it → turns
	for _, a := range slices.Concat(byTurn...) {
		if a.kind != run || !a.ok || a.depth == len(a.head) || a.head[0] == "git" {
			continue
		}
		if next[a.key()] == nil {
			next[a.key()] = map[string][]string{}
		}
		next[a.key()][a.head[a.depth]] = append(next[a.key()][a.head[a.depth]], a.turn)
	}
	for _, actions := range byTurn {
		for i, a := range actions {
			if a.depth < len(a.head) && forks(next[a.key()], q) && q.met(domain.Set(next[a.key()][a.head[a.depth]])) {
				actions[i].depth, changed = a.depth+1, true
			}
		}
	}
	return changed
}

// forks reports whether the turns share at least two ways of going on.
func forks(next map[string][]string, q quorum) bool {
	shared := 0
	for _, turns := range next {
		if q.met(domain.Set(turns)) {
			shared++
		}
	}
	return shared > 1
}

// inOrder sorts keys as most turns took them.
func inOrder(groups map[string]group, byTurn [][]action) []string {
	type pair struct{ first, then string }
	before := map[pair]int{}
	for _, actions := range byTurn {
		last := map[string]int{}
		for i, a := range actions {
			if _, wanted := groups[a.key()]; wanted && a.ok {
				last[a.key()] = i
			}
		}
		for first, i := range last {
			for then, j := range last {
				if i < j {
					before[pair{first, then}]++
				}
			}
		}
	}
	keys, lead := slices.Sorted(maps.Keys(groups)), map[string]int{}
	for _, a := range keys {
		for _, b := range keys {
			lead[a] += cmp.Compare(before[pair{a, b}], before[pair{b, a}])
		}
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(lead[b], lead[a]) })
	return keys
}

// commonest returns the value that occurs most, the first of them in a tie, and how often.
func commonest[T comparable](values []T) (best T, most int) {
	counts := map[T]int{}
	for _, value := range values {
		counts[value]++
	}
	for _, value := range values {
		if counts[value] > most {
			best, most = value, counts[value]
		}
	}
	return best, most
}

func nearlyAll(count, total int) bool { return total > 0 && 5*count >= 4*total }

func count[T any](values []T, holds func(T) bool) (n int) {
	for _, value := range values {
		if holds(value) {
			n++
		}
	}
	return n
}

func most[T any](values []T, holds func(T) bool) bool { return 2*count(values, holds) > len(values) }
