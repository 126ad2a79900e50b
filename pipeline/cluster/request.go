package cluster

import (
	"slices"
	"strings"
	"unicode"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/words"
)

// Requests returns what each turn of one conversation was asked to do. A turn
// that only says "yes, do it" has the request of the turn before. Greetings,
// thanks, scripted prompts and a harness's messages ask for nothing, and give "".
func Requests(turns []domain.Turn) []string {
	requests := make([]string, len(turns))
	for i, asked := range Asked(turns) {
		if asked >= 0 {
			requests[i] = strings.TrimSpace(turns[asked].Prompt)
		}
	}
	return requests
}

// Asked is Requests as indexes: for each turn, the one whose prompt is its request, or -1.
func Asked(turns []domain.Turn) []int {
	asked := make([]int, len(turns))
	for i := range turns {
		switch typed := strings.TrimSpace(turns[i].Typed()); {
		case IsRequest(typed):
			asked[i] = i
		case i > 0 && assents(typed):
			asked[i] = asked[i-1]
		default:
			asked[i] = -1
		}
	}
	return asked
}

// IsRequest reports whether a prompt asks for something in its own words.
func IsRequest(prompt string) bool {
	if fromHarness(prompt) {
		return false
	}
	const longestSmallTalk = 120
	return len(prompt) > longestSmallTalk || slices.ContainsFunc(smallWords(prompt), func(word string) bool {
		return !words.IsStop(word) && !isAssent(word) && !isSmallTalk(word) && !isChoice(word)
	})
}

func assents(prompt string) bool {
	said := smallWords(prompt)
	if fromHarness(prompt) || slices.ContainsFunc(said, isRefusal) {
		return false
	}
	return slices.ContainsFunc(said, isAssent) || slices.ContainsFunc(said, isChoice)
}

// smallWords splits a short prompt, keeping a phrase in Chinese or Japanese whole.
func smallWords(prompt string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(prompt, "'", ""), "’", "")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
}

// isChoice reports whether a word picks from a list that the agent offered, as "2" or "b" does.
func isChoice(word string) bool {
	return len(word) <= 2 && strings.Trim(word, "0123456789") == "" || word == "a" || word == "b" || word == "c"
}

// fromHarness recognises what an agent's program puts in the person's place.
func fromHarness(prompt string) bool {
	if tag, _, ok := strings.Cut(prompt, ">"); ok && strings.HasPrefix(tag, "<") {
		if name, _, _ := strings.Cut(tag[1:], " "); strings.HasSuffix(prompt, "</"+name+">") {
			return true
		}
	}
	return slices.ContainsFunc([]string{"Implement the following plan", "This session is being continued", "[Request interrupted",
		"Caveat: The messages below", "Base directory for this skill", "Stop hook feedback", "Continue from where you left off",
	}, func(opening string) bool { return strings.HasPrefix(prompt, opening) })
}

var (
	isAssent = words.Set(`yes y yeah yea yep yup ya ok okay k sure alright go ahead do proceed continue resume carry keep going
		retry try again agreed agree approved approve confirm confirmed lgtm both option sounds
		implement apply fix start finish
		oui ja si sí sim да 好 好的 是 是的 可以 继续 繼續 はい お願いします 続けて 네 응`)
	isRefusal   = words.Set(`no nope nah not dont stop wait cancel never nevermind didnt doesnt still wrong thanks thank thx non nein нет 不 不要 いいえ`)
	isSmallTalk = words.Set(`hi hello hey yo morning afternoon evening night bye goodbye cheers thanks thank thx ty much lot
		good great nice cool perfect awesome excellent fine right correct exactly works worked looks makes sense done well job
		no nope nah stop wait never mind nevermind sorry oh ah hmm hm now all one first second next everything thing way plan
		still same wrong broken failing fails failed work working incorrect
		bonjour salut merci hola gracias hallo danke non nein нет привет спасибо 你好 谢谢 謝謝 不 不要 こんにちは ありがとう ありがとうございます いいえ 안녕하세요 감사합니다`)
)
