package skill

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
	"github.com/debrief-dev/debrief/internal/words"
	"github.com/debrief-dev/debrief/pipeline/cluster"
)

// requestLength is how much of a prompt says what is asked. The rest is usually pasted.
const requestLength = 300

// request returns what a turn was asked, or for one that the agent began, its job. "Go ahead" asks nothing.
func request(turn domain.Turn) string {
	if !cluster.IsRequest(turn.Typed()) {
		return turn.Job
	}
	return inert.Line(relative(turn.Typed(), turn.Project), requestLength)
}

// isFiller is true of words that go with any request.
var isFiller = words.Set(`ok okay yes yeah yep sure great good cool thanks thank now again go ahead right alright hey hi need want`)

// terms returns the distinct stems that carry a text's meaning, sorted.
func terms(text string) []string {
	var stems []string
	for _, word := range words.Split(text) {
		if !words.IsStop(word) && !isFiller(word) && strings.Trim(word, "0123456789.") != "" {
			stems = append(stems, words.Stem(word))
		}
	}
	return domain.Set(stems)
}

// spelledTerms maps each of a text's terms to a word that has it.
func spelledTerms(text string) map[string]string {
	spelled := map[string]string{}
	for _, word := range words.Split(text) {
		for _, term := range terms(word) {
			spelled[term] = word
		}
	}
	return spelled
}

// overlap counts the members of a that are in the sorted list b.
func overlap(a, b []string) int {
	return count(a, func(term string) bool { _, found := slices.BinarySearch(b, term); return found })
}

// similarity is the share of two sets of terms that they have in common.
func similarity(a, b []string) float64 {
	return 2 * float64(overlap(a, b)) / float64(max(1, len(a)+len(b)))
}

var (
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[\w-]+>`) })
	codeSpan    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("``+ (.+?) ``+|`([^`]+)`") })
)

// codeSpans returns what a line of Markdown holds between backticks.
func codeSpans(text string) (spans []string) {
	for _, match := range codeSpan().FindAllStringSubmatch(text, -1) {
		spans = append(spans, match[1]+match[2])
	}
	return spans
}

// mentions reports whether a skill's text names the command, file or tool of a key.
func mentions(text, key string) bool {
	folder, _, _ := strings.Cut(key, "*")
	return key != "" && !slices.ContainsFunc(strings.Fields(folder), func(word string) bool {
		literal, _, _ := strings.Cut(word, "0") // A key has 0 for any number.
		return !strings.Contains(text, literal)
	})
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
