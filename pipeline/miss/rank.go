package miss

import (
	"cmp"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/inert"
	"github.com/debrief-dev/debrief/internal/words"
)

// surestFirst orders the kinds, and weights says what one of each adds to a group's rank.
var (
	surestFirst = []domain.MissKind{domain.MissFailure, domain.MissDisputed, domain.MissCorrection, domain.MissReflection, domain.MissError, domain.MissRefusal}
	weights     = []int{100, 40, 10, 10, 5, 3}
)

// failedAt opens the title of a group whose ❌ give no common cause.
const failedAt = "Failed at: "

// remedyWeight is added for a tool error whose cure is known.
const remedyWeight = 5

func sureness(kind domain.MissKind) int { return slices.Index(surestFirst, kind) }

// Groups gathers assigned misses into their groups, the most important first.
// A tool error that has not recurred enough is left out.
func Groups(misses []domain.Miss, decisions map[string]domain.MissDecision) []domain.MissGroup {
	byGroup := map[string][]domain.Miss{}
	for _, m := range misses {
		if m.Group != "" {
			byGroup[m.Group] = append(byGroup[m.Group], m)
		}
	}
	groups := []domain.MissGroup{}
	for id, members := range byGroup {
		g := Describe(id, members, decisions[id])
		if g.Sessions >= needs(members) {
			groups = append(groups, g)
		}
	}
	return ranked(groups)
}

// Within cuts groups down to their misses from a time on, and ranks them by those. Each keeps its FirstAt.
func Within(groups []domain.MissGroup, since domain.Time) (within []domain.MissGroup) {
	if since == 0 {
		return groups
	}
	for _, g := range groups {
		if from := slices.IndexFunc(g.Misses, func(m domain.Miss) bool { return m.At >= since }); from >= 0 {
			part := Describe(g.ID, g.Misses[from:], domain.MissDecision{State: g.State, At: g.DecidedAt})
			part.FirstAt = g.FirstAt
			within = append(within, part)
		}
	}
	return ranked(within)
}

func ranked(groups []domain.MissGroup) []domain.MissGroup {
	scores := make(map[string]int, len(groups))
	for _, g := range groups {
		scores[g.ID] = score(g)
	}
	slices.SortFunc(groups, func(a, b domain.MissGroup) int {
		return cmp.Or(scores[b.ID]-scores[a.ID], b.Count-a.Count, cmp.Compare(b.LastAt, a.LastAt), cmp.Compare(a.ID, b.ID))
	})
	return groups
}

// needs is how many sessions make a group more than chance. It takes two clear errors to lower it.
func needs(members []domain.Miss) int {
	sorted := slices.SortedFunc(slices.Values(members), func(a, b domain.Miss) int { return a.Needs - b.Needs })
	if sorted[0].Needs == 0 {
		return 0
	}
	return sorted[min(1, len(sorted)-1)].Needs
}

// score counts every ❌, but an inferred miss once in a session. What is muted or fixed comes last.
func score(g domain.MissGroup) (total int) {
	if !g.Active() {
		return 0
	}
	seen := map[string]bool{}
	for _, m := range g.Misses {
		if session := domain.SessionOf(m.Turn); !m.Kind.Inferred() || !seen[session] {
			seen[session] = true
			total += weights[sureness(m.Kind)]
			if m.Worked != "" {
				total += remedyWeight
			}
		}
	}
	return total
}

// Describe sums up one group's misses, of which there is at least one.
func Describe(id string, misses []domain.Miss, decision domain.MissDecision) domain.MissGroup {
	slices.SortFunc(misses, func(a, b domain.Miss) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Turn, b.Turn), sureness(a.Kind)-sureness(b.Kind))
	})
	misses = slices.CompactFunc(slices.Clone(misses), func(a, b domain.Miss) bool { return a.Turn == b.Turn })
	g := domain.MissGroup{ID: id, Kind: misses[0].Kind, Count: len(misses), Misses: misses, State: cmp.Or(decision.State, domain.MissOpen),
		FirstAt: misses[0].At, LastAt: misses[len(misses)-1].At}
	sessions := map[string]bool{}
	for _, m := range misses {
		g.Turns, g.Private, sessions[domain.SessionOf(m.Turn)] = append(g.Turns, m.Turn), g.Private || (m.Private && !m.Blanked), true
		if sureness(m.Kind) < sureness(g.Kind) {
			g.Kind = m.Kind
		}
		if m.Kind == domain.MissFailure {
			g.Failures++
		}
	}
	g.Sessions, g.Inferred = len(sessions), g.Kind.Inferred()
	if g.State != domain.MissOpen {
		g.DecidedAt = decision.At
	}
	if g.State == domain.MissFixed && g.LastAt > g.DecidedAt {
		g.State = domain.MissReopened
	}
	g.Title = inert.Line(title(misses), 140)
	if g.Kind == domain.MissError || g.Kind == domain.MissRefusal {
		usual := usualCall(misses)
		g.Failed, g.Worked = usual.Request, usual.Worked
	}
	if g.Kind == domain.MissError && strings.HasSuffix(g.Title, notThere) {
		g.Failed = usualPath(misses)
		g.Title = g.Failed + notThere
	}
	return g
}

// usualPath returns the longest ending that most of the paths share, since checkouts differ in how they begin.
func usualPath(misses []domain.Miss) (usual string) {
	counts := map[string]int{}
	for _, m := range misses {
		for ending, more := m.Request, true; more; _, ending, more = strings.Cut(ending, "/") {
			if counts[ending]++; len(ending) > len(usual) && (!strings.Contains(ending, "/") || 3*counts[ending] > 2*len(misses)) {
				usual = ending
			}
		}
	}
	return usual
}

// title is the cause that most of the misses give, else the request that drew the ❌.
func title(misses []domain.Miss) string {
	var causes, requests []string
	for _, m := range misses {
		if m.Cause != "" && (m.Kind.Inferred() || topic(m.Cause) != "") {
			causes = append(causes, m.Cause)
		}
		if !m.Kind.Inferred() && m.Request != "" {
			requests = append(requests, m.Request)
		}
	}
	cause, shared := typical(causes)
	if request, _ := typical(requests); request != "" && (cause == "" || (len(causes) > 1 && !shared)) {
		return failedAt + request
	}
	return cmp.Or(cause, "(retention has removed the words)")
}

// typical returns the text that is most like the latest others, and whether it is like any.
func typical(texts []string) (best string, shared bool) {
	const sample = 12
	if len(texts) == 1 {
		return texts[0], false
	}
	texts = texts[max(0, len(texts)-sample):]
	topics := make([]string, len(texts))
	for i, text := range texts {
		topics[i] = topic(text)
	}
	most := -1.0
	for i, text := range texts {
		total := 0.0
		for j := range texts {
			if i != j {
				similarity := words.Similarity(topics[i], topics[j])
				total, shared = total+similarity, shared || similarity >= sameCause
			}
		}
		if total > most {
			best, most = text, total
		}
	}
	return best, shared
}

// usualCall returns the commonest pair of failed and working calls, and of equals the shortest.
func usualCall(misses []domain.Miss) domain.Miss {
	counts := map[[2]string]int{}
	for _, m := range misses {
		counts[[2]string{m.Request, m.Worked}]++
	}
	return slices.MaxFunc(misses, func(a, b domain.Miss) int {
		return cmp.Or(min(len(a.Worked), 1)-min(len(b.Worked), 1), min(len(a.Request), 1)-min(len(b.Request), 1),
			counts[[2]string{a.Request, a.Worked}]-counts[[2]string{b.Request, b.Worked}], len(b.Request+b.Worked)-len(a.Request+a.Worked))
	})
}
