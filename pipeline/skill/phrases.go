package skill

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/words"
)

// phrase is a way of asking for a job. Apart from a common verb, it holds only words that several sessions used.
type phrase struct {
	// verb is empty for a question, a bare topic, or a language other than English.
	verb, object string
	// score is higher the more of the other requests it shares.
	score float64
	// synonyms are the other verbs with which the same thing was asked for.
	synonyms []string
}

func (p phrase) String() string { return strings.TrimSpace(p.verb + " " + p.object) }

// phraser cuts requests down to what they share.
type phraser struct {
	// values are the terms of the inputs' values, and doing those of the steps.
	values, doing []string
}

// phrases returns the typical way of asking, then up to two more for the requests that share no word with it.
func (ph phraser) phrases(examples []example) (found []phrase) {
	const mostPhrases = 3
	left := only(examples, func(x example) bool { return len(x.terms) > 0 })
	for total := len(left); len(left) > 0 && 5*len(left) >= total && len(found) < mostPhrases; {
		best, ok := ph.typical(left)
		if !ok {
			break
		}
		found = append(found, best)
		said := terms(best.String())
		left = only(left, func(x example) bool { return overlap(said, x.terms) == 0 })
	}
	return found
}

func (ph phraser) typical(examples []example) (best phrase, ok bool) {
	using := usage{}
	for _, x := range examples {
		for _, term := range x.terms {
			using.note(term, x.ID)
		}
	}
	// A word among the values of inputs is one request's detail, unless all use it.
	shares := shares{}
	for term := range using.shared(quorum{turns: (len(examples) + 1) / 2, sessions: 2}) {
		if len(using[term]) == len(examples) || overlap([]string{term}, ph.values) == 0 {
			shares[term] = float64(len(using[term])) / float64(len(examples))
		}
	}
	var all []phrase
	for _, x := range examples {
		all = append(all, ph.clauses(x.request, shares)...)
	}
	if len(all) == 0 {
		return best, false
	}
	const verbBonus = 0.3 // For a verb that all use.
	for i, p := range all {
		if p.verb != "" {
			all[i].score += verbBonus * float64(len(using[words.Stem(p.verb)])) / float64(len(examples))
		}
	}
	best = slices.MinFunc(all, func(a, b phrase) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(len(a.object), len(b.object)), cmp.Compare(a.String(), b.String()))
	})
	object := terms(best.object)
	for _, p := range all {
		verb := terms(p.verb)
		rare := len(verb) > 0 && shares[verb[0]] == 0 && overlap(verb, ph.values) == 0
		if rare && p.verb != best.verb && 2*overlap(object, terms(p.object)) > len(object) {
			best.synonyms = domain.Set(best.synonyms, []string{p.verb})
		}
	}
	return best, true
}

// clauses returns a phrase for each sentence of a request, and one for each order that it holds.
func (ph phraser) clauses(request string, shares shares) (found []phrase) {
	// An order makes the best title, above all one whose verb the steps bear out.
	const orderBonus, deedBonus, objectBonus = 1, 0.05, 0.02
	for _, sentence := range sentences(request) {
		fields := strings.Fields(sentence)
		if len(fields) > 0 && lowerFirst(fields[0]) == strings.ToLower(fields[0]) {
			fields[0] = lowerFirst(fields[0]) // PR and GitHub keep their capitals.
		}
		if at := slices.IndexFunc(fields, shares.hold); at >= 0 {
			p := phrase{object: cutDown(fields[at:], shares)}
			p.score = shares.weigh(p)
			found = append(found, p)
		}
		for i := range fields {
			if !isOrder(fields, i) {
				continue
			}
			p := phrase{verb: leadingWord(fields[i]), object: cutDown(fields[i+1:], shares)}
			if !shares.hold(p.verb) && (leadingWord(p.object) == "and" || (p.object == "" && len(shares) > 0)) {
				continue // It is about something else.
			}
			p.score = shares.weigh(p) + orderBonus + deedBonus*float64(overlap(terms(p.verb), ph.doing))
			if p.object != "" {
				p.score += objectBonus
			}
			if isDeterminer(leadingWord(p.object)) {
				p.score += objectBonus
			}
			found = append(found, p)
		}
	}
	return found
}

// shares holds the terms that many requests use, each with the share that do.
type shares map[string]float64

func (s shares) hold(word string) bool {
	own := terms(word)
	return len(own) > 0 && !hasDigit(word) && !slices.ContainsFunc(own, func(term string) bool { return s[term] == 0 })
}

func (s shares) weigh(p phrase) (score float64) {
	for _, term := range terms(p.String()) {
		score += s[term]
	}
	return score
}

// isOrder reports whether a field is a verb in the place of an order: first in its clause, or after "please" and the like.
func isOrder(fields []string, i int) bool {
	if word := leadingWord(fields[i]); !isVerb(word) || !hasMeaning(word) {
		return false
	}
	if i == 0 || bare(fields[i-1]) != fields[i-1] {
		return true
	}
	before := strings.ToLower(fields[i-1])
	return !hasMeaning(before) && !isDeterminer(before) && !isPreposition(before)
}

func hasMeaning(word string) bool { return len(terms(word)) > 0 }

// cutDown keeps the shared words with which a clause starts, and the grammar that leads to them.
func cutDown(fields []string, shares shares) string {
	const mostWords, mostSkipped = 12, 3
	var kept, pending []string
	skipped, gap := 0, false
	for _, word := range mapped(first(fields, mostWords), bare) {
		lower := strings.ToLower(word)
		switch {
		case skipped > mostSkipped || (hasMeaning(word) && slices.Contains(kept, word)):
			return strings.Join(kept, " ")
		case shares.hold(word):
			kept, pending, skipped = append(append(kept, pending...), word), nil, 0
		case hasMeaning(word) || hasDigit(word):
			skipped, gap = skipped+1, true
		case isLink(lower):
			if gap {
				pending = nil // That grammar led only to words that are gone.
			}
			pending, gap = append(pending, neutral(lower)), false
		}
	}
	return strings.Join(kept, " ")
}

func isLink(word string) bool {
	return word == "and" || word == "to" || word == "how" || isDeterminer(word) || isPreposition(word) || isForeignGrammar(word)
}

// neutral replaces a word that points at one person's case.
func neutral(word string) string {
	if isDeterminer(word) && word != "a" && word != "an" {
		return "the"
	}
	return word
}
