package words

import (
	"strings"
	"sync"
)

// Set returns a test for the words of a list. It is built on first use, to keep start-up short.
func Set(list string) func(word string) bool {
	members := sync.OnceValue(func() map[string]bool {
		members := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			members[word] = true
		}
		return members
	})
	return func(word string) bool { return members()[word] }
}

// IsStop reports whether a word from Split is only grammar or politeness.
func IsStop(word string) bool { return isStop(word) }

var isStop = Set(`a about also am an and any are arent as at be because been being but by can cannot cant could couldnt
	did didnt do does doesnt doing dont for from had has hasnt have havent having he her here hers him his how i id if ill im
	in into is isnt it its itself ive just kindly let lets may me might mine must my myself no nor not of on onto or our ours
	please pls s shall she should shouldnt so some such t than that thats the their them then there theres these they
	theyre this those to too us very was wasnt we were weve what whats when where which while who whom whose why will
	with wont would wouldnt you youd youll your youre yours youve`)
