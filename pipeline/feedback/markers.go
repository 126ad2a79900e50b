package feedback

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// list names what a phrase signals. markers/en.toml says what each is for.
type list string

const (
	filler     list = "filler"
	ignored    list = "ignored"
	plain      list = "plain"
	pointed    list = "pointed"
	hint       list = "hint"
	corrective list = "corrective"
	doubt      list = "doubt"
	work       list = "work"
	refusal    list = "refusal"
	referent   list = "referent"
	directive  list = "directive"
	lasting    list = "lasting"
	recurring  list = "recurring"
	once       list = "once"
	structural list = "structural"
	negation   list = "negation"
	pointer    list = "pointer"
	appeal     list = "appeal"
	normative  list = "normative"
	habit      list = "habit"
	light      list = "light"
	manner     list = "manner"
	front      list = "front"
	back       list = "back"
	qualifier  list = "qualifier"
	weakYes    list = "weak_yes"
	addition   list = "addition"
	yes        list = "yes"
	no         list = "no"
	courtesy   list = "courtesy"
	rewording  list = "rewording"
	isRule     list = "is_rule"
	isTaste    list = "is_preference"
	listing    list = "listing"
	forgetting list = "forgetting"
	ourWord    list = "our_word"
	forgetVerb list = "forget_verb"
	keeping    list = "keeping"
	dropping   list = "dropping"
)

// language is one file of markers.
type language struct {
	Classes map[string]string
	Phrases map[list][]string
}

//go:embed markers/*.toml
var markerFiles embed.FS

// index finds phrases by their first word.
type index map[string][]*phrase

var builtIn = sync.OnceValue(loadMarkers)

func loadMarkers() index {
	phrases := index{}
	files, _ := markerFiles.ReadDir("markers")
	for _, file := range files {
		var l language
		data, _ := markerFiles.ReadFile("markers/" + file.Name())
		if err := toml.Unmarshal(data, &l); err != nil {
			panic(fmt.Sprintf("%s: %v", file.Name(), err)) // The files are part of the program.
		}
		phrases.add(l)
	}
	return phrases
}

func (x index) add(l language) {
	r := parser{l.Classes, map[string]slot{}}
	for in, texts := range l.Phrases {
		for _, text := range texts {
			p := r.phrase(text, in)
			if len(p.slots) == 0 || p.slots[0].absent {
				continue
			}
			for word := range p.slots[0].options {
				x[word] = append(x[word], &p)
			}
		}
	}
}

// mention is a phrase found in a message, at tokens[from:to].
type mention struct {
	list     list
	from, to int
}

// message is a person's own words, with the phrases in them in order.
type message struct {
	text     string
	tokens   []token
	mentions []mention
}

func (g *Gate) read(prompt string) message {
	m := message{text: ownWords(prompt)}
	m.tokens = tokenize(m.text)
	for at := range m.tokens {
		for _, phrases := range [...]index{builtIn(), g.extra} {
			for _, p := range phrases[m.tokens[at].word] {
				if end := p.match(m.tokens, at); end >= 0 {
					m.note(mention{p.list, at, end})
				}
			}
		}
	}
	m.dropIgnored()
	return m
}

func (m *message) note(found mention) {
	m.mentions = append(m.mentions, found)
	// A clause still opens after "ok" or "please".
	if first := m.tokens[found.from]; found.list == filler && found.to < len(m.tokens) {
		next := &m.tokens[found.to]
		next.opens, next.leads = next.opens || first.opens, next.leads || first.leads
	}
}

// dropIgnored removes the markers that start within a harmless phrase, such as the "no" of "no errors".
func (m *message) dropIgnored() {
	for _, harmless := range m.all(ignored) {
		m.mentions = slices.DeleteFunc(m.mentions, func(found mention) bool {
			isMarker := slices.Contains([]list{plain, pointed, hint, corrective, doubt, refusal, directive, lasting, forgetting}, found.list)
			return isMarker && found.from >= harmless.from && found.from < harmless.to
		})
	}
}

// all returns the mentions of any of the lists, the longest first where several start together.
func (m message) all(lists ...list) (found []mention) {
	for _, candidate := range m.mentions {
		if slices.Contains(lists, candidate.list) {
			found = append(found, candidate)
		}
	}
	slices.SortStableFunc(found, func(a, b mention) int {
		if a.from != b.from {
			return a.from - b.from
		}
		return b.to - a.to
	})
	return found
}

func (m message) has(lists ...list) bool {
	return slices.ContainsFunc(m.mentions, func(found mention) bool { return slices.Contains(lists, found.list) })
}

// inSentence returns the message with only one sentence's mentions.
func (m message) inSentence(sentence int) message {
	m.mentions = slices.DeleteFunc(slices.Clone(m.mentions), func(found mention) bool { return m.sentenceOf(found) != sentence })
	return m
}

func (m message) sentenceOf(found mention) int { return m.tokens[found.from].sentence }

// span returns the words from one token up to another as they were typed, with the punctuation that ends them.
func (m message) span(from, to int) string {
	end := len(m.text)
	if to < len(m.tokens) {
		end = m.tokens[to].start
	}
	said := m.text[m.tokens[from].start:m.tokens[to-1].end]
	ending, _, _ := strings.Cut(m.text[m.tokens[to-1].end:end], "\n")
	if i := strings.IndexFunc(ending, func(r rune) bool { return !strings.ContainsRune(").!?。！？", r) }); i >= 0 {
		ending = ending[:i]
	}
	return said + ending
}

// sentence returns the range of a sentence's tokens.
func (m message) sentence(n int) (from, to int) {
	from = slices.IndexFunc(m.tokens, func(t token) bool { return t.sentence == n })
	for to = from; to < len(m.tokens) && m.tokens[to].sentence == n; {
		to++
	}
	return from, to
}

// after returns where a run of the lists' phrases ends, if one starts at a token.
func (m message) after(at int, lists ...list) int {
	for _, found := range m.all(lists...) {
		if found.from <= at && found.to > at {
			at = found.to
		}
	}
	return at
}

// quote returns the words of a mention as they were typed.
func (m message) quote(found mention) string {
	return strings.ToLower(m.text[m.tokens[found.from].start:m.tokens[found.to-1].end])
}
