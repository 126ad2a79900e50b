package recall

import (
	"context"
	"errors"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/store"
	"github.com/debrief-dev/debrief/internal/words"
	"github.com/debrief-dev/debrief/jobs"
	"github.com/debrief-dev/debrief/pipeline/cluster"
	"github.com/debrief-dev/debrief/schemas"
)

const stage = "recall"

// An entry is the request's tokens, then answerMark, the tokens of the answer
// and its lessons, and labels that say who may see it. A term's token starts with t.
const (
	answerMark   = "answer"
	privateLabel = "private"
	markedLabel  = "marked"

	requestTerms, answerTerms, keptTerms = 48, 32, 400
)

// Update brings the index up to date.
func Update(ctx context.Context, w *jobs.Workspace) error {
	return w.Store.IfChanged(ctx, stage, func(since int64) error {
		ids, err := w.Store.TouchedSince(ctx, since)
		if err != nil {
			return err
		}
		return index(ctx, w, ids)
	})
}

var errBehind = errors.New("the index is behind")

// catchUp is Update for those who cannot wait: of a long backlog it indexes only the latest sessions.
func catchUp(ctx context.Context, w *jobs.Workspace) error {
	const most = 10
	err := w.Store.IfChanged(ctx, stage, func(since int64) error {
		ids, err := w.Store.LatestTouched(ctx, since, most)
		if err == nil {
			err = index(ctx, w, ids)
		}
		if err == nil && len(ids) == most {
			return errBehind
		}
		return err
	})
	if errors.Is(err, errBehind) {
		return nil
	}
	return err
}

func index(ctx context.Context, w *jobs.Workspace, sessions []string) error {
	const pageSize = 500
	for page := range slices.Chunk(sessions, pageSize) {
		err := w.Store.Tx(ctx, func(tx *store.Store) error {
			conversations, err := tx.ConversationTexts(ctx, page)
			if err != nil {
				return err
			}
			var all []store.Indexed
			for _, id := range page {
				all = append(all, entries(conversations[id])...)
			}
			return tx.SetIndexed(ctx, page, all)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func entries(c domain.Conversation) []store.Indexed {
	var all []store.Indexed
	for i, request := range cluster.Requests(c.Turns) {
		turn := c.Turns[i]
		if turn.Blanked || turn.Marks.Has(schemas.Outdated) {
			continue
		}
		limit := answerTerms
		if turn.Marks.Has(schemas.Remember) {
			limit = keptTerms
		}
		answer := domain.Set(tokens(turn.Answer(), limit), tokens(reflected(c, turn), keptTerms))
		all = append(all, store.Indexed{Turn: turn.ID,
			Tokens: strings.Join(slices.Concat(tokens(request, requestTerms), []string{answerMark}, answer, labels(turn)), " ")})
	}
	return all
}

func labels(turn domain.Turn) []string {
	labels := []string{projectLabel(turn.Project)}
	if !turn.Shareable() {
		labels = append(labels, privateLabel, personLabel(turn.User))
	}
	if turn.Marks.Verdict() != domain.Unmarked {
		labels = append(labels, markedLabel)
	}
	return labels
}

func projectLabel(project string) string { return token("p", cluster.Repository(project)) }

func personLabel(user string) string { return token("u", user) }

// tokens returns those of a text's first distinct terms.
func tokens(text string, limit int) []string {
	const bytesPerTerm = 24
	var found []string
	for _, term := range words.Terms(text[:min(len(text), limit*bytesPerTerm)]) {
		if len(found) < limit && !slices.Contains(found, term) {
			found = append(found, term)
		}
	}
	for i, term := range found {
		found[i] = token("t", term)
	}
	return found
}

func token(kind, text string) string {
	h := fnv.New32a()
	_, _ = h.Write([]byte(text)) // A hash's Write does not fail.
	return kind + strconv.FormatUint(uint64(h.Sum32()), 36)
}
