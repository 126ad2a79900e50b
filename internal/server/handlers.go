package server

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/sources"
	"github.com/debrief-dev/debrief/internal/textfile"
	"github.com/debrief-dev/debrief/jobs/decide"
	"github.com/debrief-dev/debrief/jobs/recall"
)

// postEvents does not say what was new, which would tell the events token what the store holds.
func (a *api) postEvents(r *http.Request) (status, error) {
	return status{"stored"}, a.queue.Events(r.Context(), r.Body, "body")
}

func (a *api) getRecall(r *http.Request) ([]recall.Hit, error) {
	values := r.URL.Query()
	query := recall.Query{Text: values.Get("q"), User: values.Get("user"), Project: values.Get("project"),
		ExceptSession: sources.EventSession(values.Get("except_session"))}
	if strings.TrimSpace(query.Text) == "" {
		return nil, refuse(http.StatusBadRequest, "give the words to look for in q")
	}
	var err error
	query.Limit, err = strconv.Atoi(cmp.Or(values.Get("limit"), strconv.Itoa(recall.DefaultLimit)))
	if err != nil || query.Limit < 1 || query.Limit > recall.MaxLimit {
		return nil, refuse(http.StatusBadRequest, "limit must be from 1 to %d", recall.MaxLimit)
	}
	return recall.Search(r.Context(), a.w, query)
}

func (a *api) getInbox(r *http.Request) ([]domain.Proposal, error) {
	all, err := strconv.ParseBool(cmp.Or(r.URL.Query().Get("all"), "false"))
	switch {
	case err != nil:
		return nil, refuse(http.StatusBadRequest, "all must be true or false")
	case all:
		return a.w.Store.Proposals(r.Context())
	}
	return a.w.Store.Inbox(r.Context())
}

func (a *api) getProposal(r *http.Request) (domain.Proposal, error) {
	return a.w.Store.Proposal(r.Context(), r.PathValue("id"))
}

func (a *api) postDecision(r *http.Request) (domain.Proposal, error) {
	verb := decide.Verb(r.PathValue("decision"))
	if !slices.Contains([]decide.Verb{decide.Approve, decide.Reject, decide.Forget, decide.Reopen}, verb) {
		return domain.Proposal{}, refuse(http.StatusNotFound, "the decisions are approve, reject, forget and reopen")
	}
	var body struct{ User, Text string }
	decoder := json.NewDecoder(textfile.NewReader(r.Body))
	// A misspelt "text" would approve words that the person meant to replace.
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil && !errors.Is(err, io.EOF) {
		return domain.Proposal{}, refuse(http.StatusBadRequest, `send no body, or a JSON object with the strings "user" and "text"`)
	}
	if body.Text != "" && verb != decide.Approve {
		return domain.Proposal{}, refuse(http.StatusBadRequest, `"text" goes only with approve`)
	}
	by := a.w.Store.Policy().Person(cmp.Or(body.User, domain.Me))
	return decide.Apply(r.Context(), a.w, decide.Decision{ID: r.PathValue("id"), Verb: verb, By: by, Via: domain.ViaHTTP, Text: body.Text})
}
