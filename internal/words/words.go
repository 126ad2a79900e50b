// Package words is debrief's one tokeniser. It is not a public API.
package words

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// Split returns a text's words in order, in lower case and without apostrophes.
// Chinese, Japanese, Korean and Thai give overlapping pairs of characters.
func Split(text string) []string {
	const bytesPerWord = 6
	text = strings.ToLower(norm.NFKC.String(text))
	split := make([]string, 0, len(text)/bytesPerWord+1)
	start, paired := -1, false
	end := func(at int) {
		switch {
		case start < 0:
		case paired:
			split = appendPairs(split, text[start:at])
		default:
			split = append(split, strings.ReplaceAll(strings.ReplaceAll(text[start:at], "'", ""), "’", ""))
		}
		start = -1
	}
	for i, r := range text {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			if start < 0 || paired != IsUnspaced(r) {
				end(i)
				start, paired = i, IsUnspaced(r)
			}
		case !paired && (r == '\'' || r == '’'), r >= utf8.RuneSelf && unicode.IsMark(r):
		default:
			end(i)
		}
	}
	end(len(text))
	return split
}

// IsUnspaced reports whether r is of a script in which spaces do not mark off the stems.
func IsUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

func appendPairs(split []string, run string) []string {
	characters := strings.Split(run, "")
	if len(characters) == 1 {
		return append(split, run)
	}
	for i := 1; i < len(characters); i++ {
		split = append(split, characters[i-1]+characters[i])
	}
	return split
}

// Terms returns the words that carry a text's meaning, stemmed, in order and with repeats.
func Terms(text string) []string {
	terms := slices.DeleteFunc(Split(text), IsStop)
	for i, word := range terms {
		terms[i] = Stem(word)
	}
	return terms
}

// stems remembers recent answers, because stemming costs six times what splitting does.
var stems struct {
	sync.Mutex
	of map[string]string
}

// Stem returns the English stem of a lower-case word.
func Stem(word string) string {
	const shortest, longest, remembered = 4, 24, 50_000
	if len(word) < shortest || len(word) > longest || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	stems.Lock()
	defer stems.Unlock()
	stem, ok := stems.of[word]
	if !ok {
		if stems.of == nil || len(stems.of) == remembered {
			stems.of = map[string]string{}
		}
		word = strings.Clone(word) // Or the cache would hold on to the whole text.
		env := snowballstem.NewEnv(word)
		english.Stem(env)
		stem = env.Current()
		stems.of[word] = stem
	}
	return stem
}

// Similarity is the cosine of two texts' sets of terms: 1 for the same terms,
// 0 for none shared. It does not see negation.
func Similarity(a, b string) float64 { return Overlap(Distinct(a), Distinct(b)) }

// Overlap is Similarity for the results of Distinct.
func Overlap(these, those []string) float64 {
	shared := 0
	for _, term := range these {
		if _, found := slices.BinarySearch(those, term); found {
			shared++
		}
	}
	if shared == 0 {
		return 0
	}
	return float64(shared) / math.Sqrt(float64(len(these)*len(those)))
}

// Distinct returns a text's terms, sorted and each once.
func Distinct(text string) []string {
	terms := Terms(text)
	slices.Sort(terms)
	return slices.Compact(terms)
}
