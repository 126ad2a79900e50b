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

// View is the index.
func View() jobs.View {
	return jobs.View{Name: stage, Derive: func(page jobs.Page) store.Write {
		var all []store.Indexed
		for _, c := range page {
			all = append(all, entries(c.Conversation)...)
		}
		return func(ctx context.Context, tx *store.Store) error { return tx.SetIndexed(ctx, page.Sessions(), all) }
	}}
}

// Update brings the index up to date.
func Update(ctx context.Context, w *jobs.Workspace) error { return w.UpdateViews(ctx, View()) }

var errBehind = errors.New("the index is behind")

// catchUp is Update for those who cannot wait: of a long backlog it indexes only the latest sessions.
func catchUp(ctx context.Context, w *jobs.Workspace) error {
	const most = 10
	err := w.Store.IfChanged(ctx, stage, func(since int64) error {
		ids, err := w.Store.LatestTouched(ctx, since, most)
		if err == nil && len(ids) > 0 {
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
	return w.Store.Tx(ctx, func(tx *store.Store) error {
		conversations, err := tx.ConversationTexts(ctx, sessions)
		if err != nil {
			return err
		}
		var all []store.Indexed
		for _, id := range sessions {
			all = append(all, entries(conversations[id])...)
		}
		return tx.SetIndexed(ctx, sessions, all)
	})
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
