package skill

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// group is one action as several turns took it: the last time that it worked in each.
type group []action

func (g group) turns() []string { return mapped(g, func(a action) string { return a.turn }) }

// groupActions gathers each turn's working actions by key. Retries and dead ends fall away here.
func groupActions(examples []example) map[string]group {
	groups := map[string]group{}
	for _, x := range examples {
		for _, a := range only(x.actions, func(a action) bool { return a.ok }) {
			g := groups[a.key()]
			if len(g) > 0 && g[len(g)-1].turn == a.turn {
				g = g[:len(g)-1]
			}
			groups[a.key()] = append(g, a)
		}
	}
	return groups
}

// usage lists the turns in which each of some texts occurs. They must be noted turn by turn.
type usage map[string][]string

func (u usage) note(text, turn string) {
	if turns := u[text]; len(turns) == 0 || turns[len(turns)-1] != turn {
		u[text] = append(turns, turn)
	}
}

func (u usage) shared(q quorum) map[string]bool {
	shared := map[string]bool{}
	for text, turns := range u {
		if q.met(turns) {
			shared[text] = true
		}
	}
	return shared
}

// splitCommands lets the evidence say what one command is. "deploy staging" and
// "deploy prod" are two if turns run both, and otherwise one with an input.
func splitCommands(examples []example, q quorum) {
	const deepest = 5
	start := func(a *action, depth int) string { return strings.Join(a.head[:depth], "\n") }
	starts := usage{}
	eachAction(examples, run, func(a *action) {
		for depth := a.depth + 1; a.ok && a.head[0] != "git" && depth <= min(len(a.head), deepest); depth++ {
			starts.note(start(a, depth), a.turn)
		}
	})
	shared, ways := starts.shared(q), map[string]int{}
	for words := range shared {
		ways[words[:strings.LastIndexByte(words, '\n')]]++
	}
	eachAction(examples, run, func(a *action) {
		for depth := a.depth; depth < len(a.head) && shared[start(a, depth+1)]; depth++ {
			if ways[start(a, depth)] > 1 {
				a.depth = depth + 1
			}
		}
	})
}

// joinEdits makes one action of edits to files of a kind, by putting * for each name that the turns do not share.
func joinEdits(examples []example, q quorum) {
	files, names := usage{}, usage{}
	eachAction(examples, edit, func(a *action) {
		files.note(a.key(), a.turn)
		for name := range strings.SplitSeq(a.key(), "/") {
			names.note(name, a.turn)
		}
	})
	sharedFile, sharedName := files.shared(q), names.shared(q)
	eachAction(examples, edit, func(a *action) {
		parts := strings.Split(a.key(), "/")
		if sharedFile[a.key()] || !slices.ContainsFunc(parts, func(name string) bool { return sharedName[name] }) {
			return
		}
		for i, name := range parts {
			if dot := strings.IndexByte(name+".", '.'); !sharedName[name] {
				parts[i] = "*" + name[dot:]
			}
		}
		a.head = []string{strings.Join(parts, "/")}
	})
}

func eachAction(examples []example, of kind, visit func(*action)) {
	for _, x := range examples {
		for i := range x.actions {
			if x.actions[i].kind == of {
				visit(&x.actions[i])
			}
		}
	}
}

// inOrder sorts groups as most turns took them.
func inOrder(groups map[string]group, examples []example) []group {
	type pair struct{ first, then string }
	before := map[pair]int{}
	for _, x := range examples {
		place := map[string]int{}
		for i, a := range x.actions {
			if _, wanted := groups[a.key()]; wanted && a.ok {
				place[a.key()] = i
			}
		}
		for first, i := range place {
			for then, j := range place {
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
	// Turns that disagree make ties, which the two steps settle between themselves.
	for i := 1; i < len(keys); i++ {
		if a, b := keys[i-1], keys[i]; before[pair{b, a}] > before[pair{a, b}] {
			keys[i-1], keys[i] = b, a
		}
	}
	return mapped(keys, func(key string) group { return groups[key] })
}
