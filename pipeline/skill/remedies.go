package skill

import (
	"maps"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
)

// remedy is a command that failed, and the one that got the turn past it.
type remedy struct {
	failed, worked group
	// instead is false when the failed command was run again afterwards.
	instead bool
}

// remedies finds the failures that several sessions met and mended in the same way. A single one is just a dead end.
func (e extraction) remedies() (lines []Line) {
	found := map[string]remedy{}
	for _, x := range e.verified {
		for i, failed := range x.actions {
			// In a chain, the last command is the likeliest to have failed.
			later := x.actions[i+1:]
			if failed.ok || failed.kind != run || failed.fetches() || (len(later) > 0 && later[0].step == failed.step) {
				continue
			}
			if worked, instead, ok := mending(failed, later); ok {
				key := failed.key() + "\n" + worked.key()
				if r := found[key]; !slices.Contains(r.failed.turns(), failed.turn) {
					found[key] = remedy{append(r.failed, failed), append(r.worked, worked), instead}
				}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(found)) {
		if r := found[key]; countSessions(r.failed.turns()) > 1 {
			lines = append(lines, e.remedy(r)...)
		}
	}
	return lines
}

func (e extraction) remedy(r remedy) []Line {
	words := e.inputs.command(r.worked)
	failed, worked := inert.Code(strings.Join(e.inputs.command(r.failed), " ")), inert.Code(strings.Join(words, " "))
	line := Line{Turns: r.failed.turns(), Key: r.worked[0].key(), Particular: !r.worked[0].isChore()}
	switch {
	case failed == worked:
		return nil
	case r.instead:
		line.Text = failed + " fails here; use " + worked + "."
	case isParticular(r.worked[0], words):
		line.Text = "If " + inert.Code(r.failed[0].key()) + " fails, run " + worked + " and try again."
	default:
		return nil
	}
	return []Line{line}
}

// mending finds the first command that worked after a failure, if it replaced the failed one or cleared its way.
func mending(failed action, later []action) (worked action, instead, ok bool) {
	at := slices.IndexFunc(later, func(a action) bool { return a.ok && a.kind == run })
	// Deleting something, or getting around a check, was right for that day at best.
	if at < 0 || slices.ContainsFunc(later[at].words, isDrastic) {
		return worked, false, false
	}
	worked = later[at]
	if worked.key() != failed.key() && slices.ContainsFunc(later[at:], func(a action) bool { return a.ok && a.key() == failed.key() }) {
		return worked, false, true
	}
	edited := slices.ContainsFunc(later[:at], func(a action) bool { return a.kind == edit })
	return worked, true, !edited && overlap(failed.head, domain.Set(worked.head)) > 0
}
