package skill

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
)

const (
	maxPitfalls = 6
	// A longer correction or command is about its own case.
	maxQuoted = 200
)

// pitfalls puts first what people said, then what ❌ turns did differently, then what failed and was mended.
func (e extraction) pitfalls(steps []Line) []Line {
	var said, done []Line
	for _, miss := range slices.Backward(e.Misses) {
		said = append(said, correction(miss, steps)...)
		if miss.Turn.Marks.Verdict() == domain.Failed {
			done = append(done, e.departures(miss.Turn, steps)...)
		}
	}
	lines := mergeRepeats(slices.Concat(said, done, e.remedies()))
	return lines[:min(len(lines), maxPitfalls)]
}

func mergeRepeats(lines []Line) (merged []Line) {
	for _, line := range lines {
		if at := slices.IndexFunc(merged, func(other Line) bool { return other.Text == line.Text }); at >= 0 {
			merged[at].Turns = domain.Set(merged[at].Turns, line.Turns)
		} else {
			merged = append(merged, line)
		}
	}
	return merged
}

var (
	sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([.!?。])\s+|\n+`) })
	lasting     = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(always|never|every time|from now on|make sure|remember to|must)\b`)
	})
	corrective = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(no|nope|wrong)\b|\b(don['’]?t|do not|didn['’]?t|should(n['’]?t)?|instead|forgot|missed|skipped|stop|(need|have|has) to)\b|, not\b`)
	})
	scolding = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^((no|nope|again|wrong|wait|ugh|that['’]?s (wrong|not right))\b[\s,.:;!—–-]+)+`)
	})
)

func sentences(text string) []string {
	return strings.Split(sentenceEnd().ReplaceAllString(strings.TrimSpace(text), "$1\n"), "\n")
}

// correction quotes what a person said after a miss. After a ❌ any correction will
// do; one that is only inferred must state a rule about something in the steps.
func correction(miss Miss, steps []Line) []Line {
	if !miss.Next.Shareable() {
		return nil
	}
	failed, about := miss.Turn.Marks.Verdict() == domain.Failed, terms(joined(steps))
	typed := relative(miss.Next.Typed(), miss.Next.Project)
	var kept []string
	for _, sentence := range sentences(typed) {
		rule := lasting().MatchString(sentence)
		counts := (rule && overlap(terms(sentence), about) > 0) || (failed && (rule || miss.Turn.Corrected || corrective().MatchString(sentence)))
		if sentence = scolding().ReplaceAllString(sentence+" ", ""); counts && len(terms(sentence)) > 1 && !strings.HasSuffix(sentence, "? ") {
			kept = append(kept, strings.TrimSpace(sentence))
		}
	}
	quote := strings.Join(kept, " ")
	if quote == "" || len(quote) > maxQuoted || len(typed) > 3*maxQuoted || len(hazards(quote)) > 0 {
		return nil
	}
	return []Line{{Text: "A user corrected this before: “" + quote + "”", Turns: []string{miss.Next.ID}, Particular: true, Quotes: true}}
}

// departures says what a ❌ turn ran that no ✅ turn did, and which of the steps it left out.
func (e extraction) departures(failed domain.Turn, steps []Line) (lines []Line) {
	actions := actionsOf(failed)
	for _, a := range actions {
		command := strings.Join(a.words, " ")
		if a.kind == call {
			command = a.key()
		}
		if (a.kind == run || a.kind == call) && len(lines) < 2 && len(command) <= maxQuoted/2 && e.isForeign(a) {
			lines = append(lines, Line{Text: "Do not use " + inert.Code(command) + ": an attempt that did was marked wrong.",
				Turns: []string{failed.ID}, Key: a.key(), Particular: true, Quotes: true})
		}
	}
	var skipped []string
	for _, step := range steps {
		if g := e.groups[step.Key]; len(g) > 0 && step.Particular && nearlyAll(len(g), len(e.Verified)) && !slices.ContainsFunc(actions, g[0].sameAs) {
			skipped = append(skipped, inert.Code(codeSpans(step.Text)[0]))
		}
	}
	if len(skipped) > 2 {
		skipped = skipped[:1] // It went wrong there, and the rest followed.
	}
	if len(skipped) > 0 && len(actions) > 0 {
		lines = append(lines, Line{Text: "Do not skip " + list(skipped, "or") + ": an attempt that did was marked wrong.", Turns: []string{failed.ID}})
	}
	return lines
}

// sameAs reports whether other, whose key was not refined, is this action.
func (a action) sameAs(other action) bool {
	return len(other.head) >= a.depth && slices.Equal(other.head[:a.depth], a.head[:a.depth])
}

// isForeign reports whether no ✅ turn took the action, or none took it with one of its flags.
func (e extraction) isForeign(a action) bool {
	var usual []string
	for _, other := range slices.Concat(e.actions...) {
		if other.ok && other.sameAs(a) {
			usual = append(append(usual, other.key()), other.words...)
		}
	}
	if usual == nil {
		return !a.isCheck()
	}
	return a.kind == run && slices.ContainsFunc(a.words, func(word string) bool {
		return isFlag(word) && !strings.Contains(word, "=") && !has(proseFlags, word) && !slices.Contains(usual, word)
	})
}

// remedy is a command that failed, and the one that got the turn past it.
type remedy struct {
	failed, worked group
	// instead is false when the failed command was run again afterwards.
	instead bool
}

// remedies finds the failures that several sessions met and mended in the same way. A single one is just a dead end.
func (e extraction) remedies() (lines []Line) {
	found := map[string]remedy{}
	for _, actions := range e.actions {
		for i, failed := range actions {
			// In a chain, the last command is the likeliest to have failed.
			if failed.ok || failed.kind != run || failed.fetches() || (i+1 < len(actions) && actions[i+1].step == failed.step) {
				continue
			}
			if worked, instead, ok := mending(failed, actions[i+1:]); ok {
				key := failed.key() + "\n" + worked.key()
				if r := found[key]; !slices.Contains(r.failed.turns(), failed.turn) {
					found[key] = remedy{append(r.failed, failed), append(r.worked, worked), instead}
				}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(found)) {
		r := found[key]
		if countSessions(r.failed.turns()) < 2 {
			continue
		}
		failed, worked := strings.Join(e.inputs.command(r.failed), " "), e.inputs.command(r.worked)
		line := Line{Turns: r.failed.turns(), Key: r.worked[0].key(), Particular: !r.worked[0].isChore()}
		line.Text = "If " + inert.Code(r.failed[0].key()) + " fails, run " + inert.Code(strings.Join(worked, " ")) + " and try again."
		if r.instead {
			line.Text = inert.Code(failed) + " fails here; use " + inert.Code(strings.Join(worked, " ")) + "."
		}
		if failed != strings.Join(worked, " ") && (r.instead || isParticular(r.worked[0], worked)) {
			lines = append(lines, line)
		}
	}
	return lines
}

// mending finds the first command that worked after a failure, if it replaced the failed one or cleared its way.
func mending(failed action, later []action) (worked action, instead, ok bool) {
	at := slices.IndexFunc(later, func(a action) bool { return a.ok && a.kind == run })
	if at < 0 {
		return worked, false, false
	}
	// Deleting something, or getting around a check, was right for that day at best.
	if worked = later[at]; slices.ContainsFunc(worked.words, func(word string) bool { return has(drastic, word) }) {
		return worked, false, false
	}
	if worked.key() != failed.key() && slices.ContainsFunc(later[at:], func(a action) bool { return a.ok && a.key() == failed.key() }) {
		return worked, false, true
	}
	edited := slices.ContainsFunc(later[:at], func(a action) bool { return a.kind == edit })
	return worked, true, !edited && overlap(domain.Set(failed.head), domain.Set(worked.head)) > 0
}
