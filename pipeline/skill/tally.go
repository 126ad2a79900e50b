package skill

import (
	"slices"

	"github.com/debrief-dev/debrief/internal/domain"
)

// quorum says when turns share something.
type quorum struct{ turns, sessions int }

// quorumOf asks for three in five of the turns, and more than one session if there is more than one.
func quorumOf(turns []string) quorum {
	return quorum{(3*len(turns) + 4) / 5, min(2, countSessions(turns))}
}

func (q quorum) met(turns []string) bool {
	return len(turns) >= q.turns && countSessions(turns) >= q.sessions
}

func countSessions(turns []string) int { return len(domain.SessionsOf(turns)) }

// commonest returns the value that occurs most, the first of them in a tie, and how often.
func commonest[T comparable](values []T) (best T, most int) {
	counts := map[T]int{}
	for _, value := range values {
		counts[value]++
	}
	for _, value := range values {
		if counts[value] > most {
			best, most = value, counts[value]
		}
	}
	return best, most
}

func nearlyAll(count, total int) bool { return total > 0 && 5*count >= 4*total }

func count[T any](values []T, holds func(T) bool) (n int) {
	for _, value := range values {
		if holds(value) {
			n++
		}
	}
	return n
}

func most[T any](values []T, holds func(T) bool) bool { return 2*count(values, holds) > len(values) }

func only[T any](values []T, holds func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !holds(value) })
}

func mapped[T, U any](values []T, change func(T) U) []U {
	changed := make([]U, len(values))
	for i, value := range values {
		changed[i] = change(value)
	}
	return changed
}

func first[T any](values []T, limit int) []T { return values[:min(len(values), limit)] }

func last[T any](values []T, limit int) []T { return values[max(0, len(values)-limit):] }
