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
func (e extraction) describe(steps []Line) (name, title, description string) {
	turns, values := e.Verified, e.inputs.terms()
	title, when := "Repeat a verified procedure", "Use when the user asks for this job by name."
	if at := slices.IndexFunc(steps, func(step Line) bool { return step.Key != "" && step.Particular }); at >= 0 {
		title = "Use " + steps[at].Key
	}
	name = nameFrom(title)
	phrases := sharedPhrases(turns, max(2, len(turns)/15), values)
	if len(phrases) > 0 {
		title = titleFrom(slices.Concat(sharedPhrases(turns, len(turns)/2+1, values), phrases)[0].text)
		name = cmp.Or(nameFrom(title), name)
	}
	if phrases = varied(append(phrases, openings(turns, phrases, values)...)); len(phrases) > 0 {
		when = "Use when the user asks something like " + quoteAll(phrases) + "."
	}
	return name, title, title + ", as this project does it" + e.summary(steps) + ". " + when
}

// summary names the main steps, such as ": edits CHANGELOG.md and runs make release".
func (e extraction) summary(steps []Line) string {
	const mostNamed = 4
	var verbs []string
	named := map[string][]string{}
	for _, step := range steps {
		if g := e.groups[step.Key]; e.quorum.met(g.turns()) && !containsAny(step.Key, "*", "/0") && (step.Particular || len(steps) <= mostNamed) {
			verb := map[kind]string{run: "runs", edit: "edits", call: "calls"}[g[0].kind]
			if named[verb] == nil {
				verbs = append(verbs, verb)
			}
			named[verb] = append(named[verb], step.Key)
		}
	}
	if len(verbs) == 0 {
		return ""
	}
	for i, verb := range verbs {
		verbs[i] += " " + list(named[verb][:min(len(named[verb]), mostNamed)], "and")
	}
	return ": " + strings.Join(verbs, "; ")
}

// sharedPhrases returns each request cut down to the words that fewest requests or more use, the most typical first.
// A word among the values of inputs is one request's detail, unless all use it.
func sharedPhrases(turns []domain.Turn, fewest int, values []string) (phrases []phrase) {
	using := map[string][]string{}
	for _, turn := range turns {
		for _, term := range terms(request(turn)) {
			using[term] = append(using[term], turn.ID)
		}
	}
	q := quorumOf(domain.TurnIDs(turns))
	q.turns = min(fewest, len(turns))
	for _, turn := range turns {
		p := phrase{text: cutDown(request(turn), func(term string) bool {
			return q.met(using[term]) && (len(using[term]) == len(turns) || !slices.Contains(values, term))
		})}
		for _, term := range terms(p.text) {
			// A word that fewer than half of the requests use makes a phrase less typical.
			p.terms, p.typical = append(p.terms, term), p.typical+float64(len(using[term]))/float64(len(turns))-0.5
		}
		if len(p.terms) > 0 {
			// An order such as "add a migration" reads better than a piece from the middle of a request.
			if strings.HasPrefix(strings.ToLower(request(turn)), strings.ToLower(strings.Fields(p.text)[0])) {
				p.typical += 0.01
			}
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
	const mostWords = 9
	var kept []string
	end := 0
	for _, field := range strings.Fields(request) {
		word := strings.TrimFunc(field, func(r rune) bool { return !isWordRune(r) })
		if !strings.ContainsFunc(word[min(1, len(word)):], unicode.IsUpper) {
			word = strings.ToLower(word) // PR and GitHub keep their capitals.
		}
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
	// A lone verb says more with what follows it: "deploy to …".
	if end == 1 && slices.Contains(kept, gap) {
		end = slices.Index(kept, gap) + 1
	}
	return strings.Join(kept[:end], " ")
}

// openings gives the verb of each request that shares no word with the phrases, if such requests are many.
func openings(turns []domain.Turn, phrases []phrase, values []string) (verbs []phrase) {
	for _, turn := range turns {
		asked := terms(request(turn))
		if slices.ContainsFunc(phrases, func(p phrase) bool { return overlap(p.terms, asked) > 0 }) {
			continue
		}
		for word := range strings.FieldsSeq(strings.ToLower(request(turn))) {
			if own := terms(word); len(own) == 1 && word == slug(word) && overlap(own, values) == 0 {
				verbs = append(verbs, phrase{text: word + " " + gap, terms: own})
				break
			}
		}
	}
	if 4*len(verbs) < len(turns) {
		return nil
	}
	return verbs
}

func quoteAll(phrases []phrase) string {
	quotes := make([]string, len(phrases))
	for i, p := range phrases {
		quotes[i] = "“" + p.text + "”"
	}
	return list(quotes, "or")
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
		case i+1 == len(fields) || len(terms(fields[i+1])) == 0:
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
