package feedback

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// token is a word, a Chinese or Japanese character, or a whole quotation.
type token struct {
	word       string
	start, end int
	sentence   int
	// opens and closes mark the ends of a clause, and leads the start of the message.
	opens, closes, leads bool
	// asks is set throughout a question.
	asks bool
}

// quoted is the word for a quotation or a code span, whose content is not the person's own.
const quoted = "quoted"

// tokenize keeps what words.Split drops and markers need: clauses, questions and places in the text.
func tokenize(text string) []token {
	tokens := make([]token, 0, len(text)/4+1)
	sentence, opens := 0, true
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		word, end := wordAt(text, at)
		if word != "" {
			tokens = append(tokens, token{word: word, start: at, end: end, sentence: sentence, opens: opens, leads: len(tokens) == 0})
			at, opens = end, false
			continue
		}
		at += size
		if len(tokens) == 0 {
			continue
		}
		ends := endsSentence(tokens[len(tokens)-1].word, r, text[at:])
		if isDash := r == '-' && strings.HasPrefix(text[at:], " "); !ends && !isDash && !strings.ContainsRune(",;:—–…，、；：", r) {
			continue
		}
		tokens[len(tokens)-1].closes, opens = true, true
		for i := len(tokens) - 1; (r == '?' || r == '？') && i >= 0 && tokens[i].sentence == sentence; i-- {
			tokens[i].asks = true
		}
		if ends {
			sentence = tokens[len(tokens)-1].sentence + 1
		}
	}
	if len(tokens) > 0 {
		tokens[len(tokens)-1].closes = true
	}
	return tokens
}

// endsSentence reports whether a mark does, which the dots of ".env" and "e.g." do not.
func endsSentence(word string, mark rune, rest string) bool {
	if mark != '.' && mark != '!' {
		return strings.ContainsRune("?\n。！？", mark)
	}
	next, _ := utf8.DecodeRuneInString(rest)
	return !isLetter(next) && !strings.ContainsRune("/-=", next) && (len(word) != 3 || word[1] != '.' || isDigit(word[0]))
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// wordAt returns the word that starts at a place, if one does, and where it ends.
func wordAt(text string, at int) (word string, end int) {
	r, size := utf8.DecodeRuneInString(text[at:])
	switch {
	case isUnspaced(r):
		return text[at : at+size], at + size
	case !isLetter(r):
		if length := quotationLength(text[at+size:], r); length > 0 {
			return quoted, at + size + length
		}
		return "", at
	}
	for end = at; end < len(text); end += size {
		r, size = utf8.DecodeRuneInString(text[end:])
		if isLetter(r) {
			continue
		}
		// Joining keeps "don't" whole, and a name such as stop_hook.go from being read as prose.
		if next, _ := utf8.DecodeRuneInString(text[end+size:]); !isLetter(next) || !strings.ContainsRune("'’`´_./-", r) {
			break
		}
	}
	return fold(text[at:end]), end
}

// quotationLength returns how far after an opening mark the quotation ends, or 0 if it does not.
func quotationLength(rest string, opener rune) int {
	var closers string
	switch opener {
	case '"', '`', '\'':
		closers = string(opener)
	case '“', '„':
		closers = "”“"
	case '‘':
		closers = "’"
	case '«', '「', '『':
		closers = "»」』"
	default:
		return 0
	}
	for i, r := range rest {
		if after := i + utf8.RuneLen(r); strings.ContainsRune(closers, r) {
			if next, _ := utf8.DecodeRuneInString(rest[after:]); !isLetter(next) {
				return after
			}
		}
	}
	return 0
}

func isLetter(r rune) bool {
	return !isUnspaced(r) && (unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r))
}

func isUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// fold drops case, accents and apostrophes, which people type or leave out as they please.
func fold(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf || r == '\'' || r == '`' }) {
		return strings.ToLower(word)
	}
	return strings.Map(func(r rune) rune {
		if r == '\'' || r == '`' || r == '’' || r == '´' || r >= 0x300 && r <= 0x36F {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

func (t token) first() rune {
	r, _ := utf8.DecodeRuneInString(t.word)
	return r
}
