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
	refusal    list = "refusal"
	referent   list = "referent"
	directive  list = "directive"
	lasting    list = "lasting"
	recurring  list = "recurring"
	once       list = "once"
	structural list = "structural"
	negation   list = "negation"
	vague      list = "vague"
	yes        list = "yes"
	no         list = "no"
	courtesy   list = "courtesy"
	rewording  list = "rewording"
	isRule     list = "is_rule"
	isTaste    list = "is_preference"
	listing    list = "listing"
	forgetting list = "forgetting"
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

var builtIn = sync.OnceValue(func() index {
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
})

func (x index) add(l language) {
	slots := map[string]slot{}
	for name, options := range l.Classes {
		slots["@"+name] = parseSlot(options)
	}
	for in, texts := range l.Phrases {
		for _, text := range texts {
			p := parsePhrase(text, in, slots)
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
			isMarker := slices.Contains([]list{plain, pointed, hint, corrective, refusal, directive, lasting, forgetting, no}, found.list)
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

// quote returns the words of a mention as they were typed.
func (m message) quote(found mention) string {
	return strings.ToLower(m.text[m.tokens[found.from].start:m.tokens[found.to-1].end])
}
