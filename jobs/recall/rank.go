package recall

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/debrief-dev/debrief/internal/store"
)

// A search reads a bounded number of entries, however large the store: the
// latest that have each term, and the latest that have several of the rarest.
const (
	queryTerms = 16
	perLookup  = 40
)

type term struct {
	token  string
	weight float64
}

type candidate struct {
	store.Indexed
	score float64
}

// search gathers the candidates for one query.
type search struct {
	store *store.Store
	// scope holds the labels that an entry must have.
	scope [][]string
	limit int
	found []string
}

// rank returns the entries most like text, the best first.
func (s *search) rank(ctx context.Context, text string) ([]candidate, error) {
	terms, known, err := s.weigh(ctx, tokens(text, queryTerms))
	if err != nil || len(known) == 0 {
		return nil, err
	}
	if err := s.combine(ctx, known); err != nil {
		return nil, err
	}
	slices.Sort(s.found)
	entries, err := s.store.IndexedAt(ctx, slices.Compact(s.found))
	candidates := make([]candidate, len(entries))
	for i, entry := range entries {
		candidates[i] = candidate{entry, score(terms, entry.Tokens)}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.N, a.N)) })
	return candidates, err
}

// weigh finds each term's rarity, and returns the terms and, rarest first, the tokens that some entry has.
func (s *search) weigh(ctx context.Context, tokens []string) (terms []term, known []string, err error) {
	latest, err := s.store.LatestIndexed(ctx)
	if err != nil {
		return nil, nil, err
	}
	// A few imagined entries keep a small store from calling its every word common.
	const imagined = 20
	var absent []term
	for _, t := range tokens {
		numbers, err := s.lookUp(ctx, []string{t})
		if err != nil {
			return nil, nil, err
		}
		among := latest
		if len(numbers) == s.limit {
			among -= numbers[s.limit-1]
		}
		weight := math.Log(1 + float64(among+imagined)/float64(len(numbers)+1))
		if len(numbers) == 0 {
			absent = append(absent, term{t, weight / 2})
		} else {
			terms = append(terms, term{t, weight})
		}
	}
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(b.weight, a.weight) })
	for _, t := range terms {
		known = append(known, t.token)
	}
	return append(terms, absent...), known, nil
}

// combine finds the older entries that no single common term would reach, and those that a person has marked.
func (s *search) combine(ctx context.Context, rarest []string) error {
	lookups := [][]string{append([]string{markedLabel}, rarest[:min(2, len(rarest))]...)}
	for n := len(rarest); n > 1; n = n * 2 / 3 {
		lookups = append(lookups, rarest[:n])
	}
	if len(rarest) > 2 {
		lookups = append(lookups, rarest[1:min(4, len(rarest))])
	}
	for _, all := range lookups {
		if _, err := s.lookUp(ctx, all); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) lookUp(ctx context.Context, all []string) ([]int64, error) {
	numbers, err := s.store.Matching(ctx, append(slices.Collect(slices.Chunk(all, 1)), s.scope...), s.limit)
	for _, n := range numbers {
		s.found = append(s.found, strconv.FormatInt(n, 10))
	}
	return numbers, err
}

// score is mostly the share of the query that an entry has, and partly the share of the entry's request that the query has.
func score(terms []term, entry string) float64 {
	const inAnswer, ofRequest, whenMarked = 0.5, 0.25, 0.1
	request, answer, _ := strings.Cut(" "+entry+" ", " "+answerMark+" ")
	request, answer = request+" ", " "+answer
	var total, matched, shared float64
	for _, t := range terms {
		total += t.weight
		switch spaced := " " + t.token + " "; {
		case strings.Contains(request, spaced):
			matched += t.weight
			shared++
		case strings.Contains(answer, spaced):
			matched += t.weight * inAnswer
		}
	}
	factor := 1 - ofRequest - whenMarked + ofRequest*shared/float64(max(1, strings.Count(request, " ")-1))
	if strings.Contains(answer, " "+markedLabel+" ") {
		factor += whenMarked
	}
	return matched / total * factor
}
