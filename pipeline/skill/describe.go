package skill

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/debrief-dev/debrief/internal/domain"
)

// gap stands in a phrase for words that only one conversation used.
const gap = "…"

// phrase is a request without what is its own.
type phrase struct {
	text  string
	terms []string
	// typical says how much of the other requests it shares.
	typical float64
}

// describe names the job from the words that the requests share, so that it quotes no one conversation.
func describe(turns []domain.Turn, steps []Line) (name, title, description string) {
	phrases := sharedPhrases(turns)
	var keys []string
	for _, step := range steps {
		if step.Key != "" && !strings.Contains(step.Key, "*") && (step.Particular || len(steps) <= 3) {
			keys = append(keys, strings.ReplaceAll(step.Key, "/0", ""))
		}
	}
	title, when := "Repeat a verified procedure", "Use when the user asks for this job by name."
	if len(keys) > 0 {
		title = "Use " + keys[0]
	}
	name = nameFrom(title)
	if len(phrases) > 0 {
		title = titleFrom(phrases[0].text)
		name = cmp.Or(nameFrom(title), name)
		var quotes []string
		for _, p := range varied(phrases) {
			quotes = append(quotes, "“"+p.text+"”")
		}
		when = "Use when the user asks something like " + list(quotes, "or") + "."
	}
	description = title + " the way this project does it"
	if len(keys) > 0 {
		description += ", with " + list(keys[:min(len(keys), 4)], "and")
	}
	return name, title, description + ". " + when
}

// sharedPhrases returns each request cut down to the words that recur, the most typical first.
func sharedPhrases(turns []domain.Turn) (phrases []phrase) {
	using := map[string][]string{}
	for _, turn := range turns {
		for _, term := range terms(request(turn)) {
			using[term] = append(using[term], turn.ID)
		}
	}
	q := quorumOf(domain.TurnIDs(turns))
	q.turns = max(min(2, len(turns)), len(turns)/15)
	for _, turn := range turns {
		p := phrase{text: cutDown(request(turn), func(term string) bool { return q.met(using[term]) })}
		for _, term := range terms(p.text) {
			// A word that fewer than half of the requests use makes a phrase less typical.
			p.terms, p.typical = append(p.terms, term), p.typical+float64(len(using[term]))/float64(len(turns))-0.5
		}
		if len(p.terms) > 0 {
			phrases = append(phrases, p)
		}
	}
	slices.SortStableFunc(phrases, func(a, b phrase) int {
		return cmp.Or(cmp.Compare(b.typical, a.typical), cmp.Compare(len(a.text), len(b.text)), cmp.Compare(a.text, b.text))
	})
	return phrases
}

// cutDown keeps a request from its first shared word to its last, with a gap for each run of other words.
func cutDown(request string, shared func(term string) bool) string {
	const mostWords = 12
	var kept []string
	end := 0
	for _, field := range strings.Fields(strings.ToLower(request)) {
		word := strings.TrimFunc(field, func(r rune) bool { return !isWordRune(r) })
		own := terms(word)
		switch {
		case len(kept) == mostWords || word == "" || word == "please":
		case len(own) > 0 && !digits().MatchString(word) && count(own, shared) == len(own):
			kept = append(kept, word)
			end = len(kept)
		case len(kept) == 0:
		case len(own) == 0 && !strings.ContainsFunc(word, unicode.IsDigit):
			kept = append(kept, word)
		case kept[len(kept)-1] != gap:
			kept = append(kept, gap)
		}
	}
	return strings.Join(kept[:end], " ")
}

// varied picks the typical phrase, and up to three more that each bring new words.
func varied(phrases []phrase) (picked []phrase) {
	var covered []string
	for _, p := range phrases {
		if overlap(p.terms, covered) < len(p.terms) && len(picked) < 4 {
			picked, covered = append(picked, p), domain.Set(covered, p.terms)
		}
	}
	return picked
}

// titleFrom closes a phrase's gaps. "add a migration for a … column" becomes "Add a migration for a column".
func titleFrom(phrase string) string {
	var kept []string
	fields := strings.Fields(phrase)
	for i, word := range fields {
		switch {
		case word != gap:
			kept = append(kept, word)
		case len(terms(fields[i+1])) == 0:
			// The gap was a whole noun, so what led up to it goes too.
			for len(terms(kept[len(kept)-1])) == 0 {
				kept = kept[:len(kept)-1]
			}
		}
	}
	return capital(strings.Join(kept, " "))
}

func nameFrom(title string) string {
	var parts []string
	for word := range strings.SplitSeq(slug(title), "-") {
		if len(terms(word)) > 0 && len(parts) < 3 && !slices.Contains(parts, word) {
			parts = append(parts, word)
		}
	}
	return ValidName(strings.Join(parts, "-"))
}

// ValidName makes text fit the rules for a skill's name, with room for a number after it. It may return "".
func ValidName(text string) string {
	name := slug(strings.NewReplacer("claude", " ", "anthropic", " ").Replace(strings.ToLower(text)))
	return strings.TrimRight(name[:min(len(name), maxName-4)], "-")
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
