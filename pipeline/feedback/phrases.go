package feedback

import (
	"cmp"
	"slices"
	"strings"
)

// phrase is one marker, written as docs/feedback.md describes.
type phrase struct {
	list                       list
	slots                      []slot
	opens, leads, closes, asks bool
}

// slot is one place in a phrase.
type slot struct {
	// options maps a first word to the ways in which it may go on.
	options map[string][][]string
	suffix  string
	// gap stands for a few words of the same clause.
	gap bool
	// comma stands for the break between two clauses of a sentence.
	comma bool
	// absent slots take no words: they hold where their options do not follow.
	absent bool
}

const longestGap = 6

// parser reads one language's phrases, and remembers the slots that they share.
type parser struct {
	classes map[string]string
	slots   map[string]slot
}

func (r parser) phrase(text string, in list) phrase {
	p := phrase{list: in}
	for field := range strings.FieldsSeq(text) {
		switch field {
		case "^":
			p.opens = true
		case "^^":
			p.leads = true
		case "$":
			p.closes = true
		case "?":
			p.asks = true
		case "*", ",":
			p.slots = append(p.slots, slot{gap: field == "*", comma: field == ","})
		default:
			options, absent := strings.CutPrefix(field, "!")
			s, known := r.slots[options]
			if !known {
				s = r.slot(options)
				r.slots[options] = s
			}
			s.absent = absent
			p.slots = append(p.slots, s)
		}
	}
	return p
}

func (r parser) slot(text string) slot {
	if suffix, ok := strings.CutPrefix(text, "-"); ok {
		return slot{suffix: suffix}
	}
	s := slot{options: map[string][][]string{}}
	var options []string
	for option := range strings.SplitSeq(text, "|") {
		options = append(options, strings.Split(cmp.Or(r.classes[option], option), "|")...)
	}
	// The longest option is tried first.
	slices.SortStableFunc(options, func(a, b string) int { return len(b) - len(a) })
	for _, option := range options {
		var words []string
		for _, t := range tokenize(strings.ReplaceAll(option, "_", " ")) {
			words = append(words, t.word)
		}
		if len(words) > 0 {
			s.options[words[0]] = append(s.options[words[0]], words[1:])
		}
	}
	return s
}

// match returns where the phrase ends if it starts at a token, and otherwise -1.
func (p *phrase) match(tokens []token, at int) int {
	if first := tokens[at]; p.opens && !first.opens || p.leads && !first.leads || p.asks && !first.asks {
		return -1
	}
	return p.matchSlots(p.slots, tokens, at, at)
}

func (p *phrase) matchSlots(slots []slot, tokens []token, start, at int) int {
	if len(slots) == 0 {
		if p.closes && !tokens[at-1].closes {
			return -1
		}
		return at
	}
	clause := tokens[at:]
	if at > start && tokens[at-1].closes {
		if slots[0].comma && len(clause) > 0 && clause[0].sentence == tokens[at-1].sentence {
			return p.matchSlots(slots[1:], tokens, at, at)
		}
		clause = nil
	}
	var lengths [longestGap + 1]int
	for _, n := range slots[0].lengths(clause, lengths[:0]) {
		if end := p.matchSlots(slots[1:], tokens, start, at+n); end >= 0 {
			return end
		}
	}
	return -1
}

// lengths appends each number of tokens that the slot can take from the start of a clause.
func (s slot) lengths(clause []token, lengths []int) []int {
	switch {
	case s.gap:
		lengths = append(lengths, 0)
		for n := 0; n < min(longestGap, len(clause)) && (n == 0 || !clause[n-1].closes); n++ {
			lengths = append(lengths, n+1)
		}
	case len(clause) == 0:
	case s.suffix != "":
		if strings.HasSuffix(clause[0].word, s.suffix) {
			lengths = append(lengths, 1)
		}
	default:
		for _, rest := range s.options[clause[0].word] {
			n := len(rest)
			if n < len(clause) && slices.EqualFunc(rest, clause[1:n+1], func(word string, t token) bool { return word == t.word }) &&
				!slices.ContainsFunc(clause[:n], func(t token) bool { return t.closes }) {
				lengths = append(lengths, n+1)
			}
		}
	}
	if !s.absent {
		return lengths
	}
	if len(lengths) > 0 {
		return nil
	}
	return append(lengths, 0)
}
