package skill

import (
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
	maxQuoted = 240
)

// pitfalls puts first what people said, then what ❌ turns did differently, then what failed and was mended.
func (e extraction) pitfalls(misses []Miss, steps []step, all []Line) (merged []Line) {
	var said, done []Line
	about := terms(joined(all))
	for _, miss := range slices.Backward(misses) {
		said = append(said, correction(miss, about)...)
		if miss.Turn.Marks.Verdict() == domain.Failed {
			done = append(done, e.departures(exampleOf(miss.Turn), steps)...)
		}
	}
	for _, line := range slices.Concat(said, done, e.remedies()) {
		if at := slices.IndexFunc(merged, func(other Line) bool { return other.Text == line.Text }); at >= 0 {
			merged[at].Turns = domain.Set(merged[at].Turns, line.Turns)
		} else {
			merged = append(merged, line)
		}
	}
	return first(merged, maxPitfalls)
}

var (
	lasting = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(always|never|every time|from now on|make sure|remember to|must)\b`)
	})
	corrective = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(no|nope|wrong)\b|\b(don['’]?t|do not|didn['’]?t|should(n['’]?t)?|instead|forgot|missed|skipped|stop|(need|have|has) to)\b|, not\b`)
	})
	scolding = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^((no|nope|again|wrong|wait|ugh|that['’]?s (wrong|not right))\b[\s,.:;!—–-]+)+`)
	})
)

// correction repeats what a person said after a miss. After a ❌ any correction will do;
// one that is only inferred must state a rule with one of the terms that the steps are about.
func correction(miss Miss, about []string) []Line {
	typed := relative(miss.Next.Typed(), miss.Next.Project)
	if !miss.Next.Shareable() || len(typed) > 3*maxQuoted {
		return nil
	}
	failed := miss.Turn.Marks.Verdict() == domain.Failed
	var rules, remarks []string
	for _, sentence := range sentences(typed) {
		said := strings.TrimSpace(scolding().ReplaceAllString(sentence+" ", ""))
		switch {
		case len(terms(said)) < 2 || strings.HasSuffix(said, "?"):
		case lasting().MatchString(said) && (failed || overlap(terms(said), about) > 0):
			rules = append(rules, asSentence(said))
		case failed && (corrective().MatchString(sentence) || (miss.Turn.Corrected && len(rules)+len(remarks) == 0)):
			remarks = append(remarks, said)
		}
	}
	// A rule stands by itself. A remark was about its own occasion, and is shown as such.
	text := strings.Join(rules, " ")
	if len(remarks) > 0 {
		text = "A user corrected this before: “" + strings.Join(append(remarks, rules...), " ") + "”"
	}
	if text == "" || len(text) > maxQuoted || len(hazards(text)) > 0 {
		return nil
	}
	return []Line{{Text: text, Turns: []string{miss.Next.ID}, Particular: true, Quotes: true}}
}

// departures says what a ❌ turn ran that no ✅ turn did, and which of the steps it left out.
func (e extraction) departures(failed example, steps []step) (lines []Line) {
	const mostNamed, mostSkipped, because = 2, 4, ": an attempt that did was marked wrong."
	for _, a := range failed.actions {
		command := strings.Join(a.words, " ")
		if a.kind == call {
			command = a.key()
		}
		if (a.kind == run || a.kind == call) && len(lines) < mostNamed && len(command) <= maxQuoted/2 && e.isUnheardOf(a) {
			lines = append(lines, Line{Text: "Do not use " + inert.Code(command) + because, Turns: []string{failed.ID}, Key: a.key(), Particular: true, Quotes: true})
		}
	}
	skipped := only(steps, func(s step) bool {
		return s.Particular && s.when == "" && nearlyAll(len(s.Turns), len(e.verified)) && !failed.took(s.action)
	})
	if len(skipped) > 0 && len(failed.actions) > 0 {
		names := slices.Compact(mapped(first(skipped, mostSkipped), func(s step) string { return inert.Code(s.shortName()) }))
		lines = append(lines, Line{Text: "Do not skip " + list(names, "or") + because, Turns: []string{failed.ID}})
	}
	return lines
}

// isUnheardOf reports whether no ✅ turn took the action, or none took it with one of its flags.
// What failed in ✅ turns too is not what made this one wrong.
func (e extraction) isUnheardOf(a action) bool {
	var same []action
	for _, x := range e.verified {
		same = append(same, only(x.actions, func(other action) bool { return (other.ok || !a.ok) && a.sameAs(other) })...)
	}
	if len(same) == 0 {
		return !a.isCheck()
	}
	return a.kind == run && slices.ContainsFunc(a.words, func(word string) bool {
		return isFlag(word) && !strings.Contains(word, "=") && !isProseFlag(word) && !slices.ContainsFunc(same, func(other action) bool { return other.holds(word) })
	})
}
