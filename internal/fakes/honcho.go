package fakes

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"unicode/utf8"
)

// HonchoKey is the one key that the fake Honcho takes.
const HonchoKey = "honcho-test-key"

// Conclusion is what Honcho calls an observation.
type Conclusion struct {
	ID       string `json:"id"`
	Content  string `json:"content"`
	Observer string `json:"observer_id"`
	Observed string `json:"observed_id"`
}

// Honcho is a server for one workspace. Like the real one, it keeps a conclusion that is sent twice twice.
type Honcho struct {
	*Server
	// known holds the path of each workspace and peer.
	known       map[string]bool
	conclusions []Conclusion
	made        int
}

// NewHoncho starts a fake Honcho.
func NewHoncho(t testing.TB) *Honcho {
	t.Helper()
	h := &Honcho{known: map[string]bool{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v3/workspaces", h.getOrCreate)
	mux.HandleFunc("POST /v3/workspaces/{w}/peers", h.getOrCreate)
	mux.HandleFunc("POST /v3/workspaces/{w}/conclusions", h.create)
	mux.HandleFunc("POST /v3/workspaces/{w}/conclusions/list", h.list)
	mux.HandleFunc("DELETE /v3/workspaces/{w}/conclusions/{id}", h.remove)
	h.Server = Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+HonchoKey {
			answer(w, http.StatusUnauthorized, object{"detail": "Invalid JWT"})
			return
		}
		mux.ServeHTTP(w, r)
	}))
	return h
}

// Env returns the variables that point debrief at the fake.
func (h *Honcho) Env() []string {
	return []string{"DEBRIEF_HONCHO_URL=" + h.URL, "DEBRIEF_HONCHO_WORKSPACE=team", "HONCHO_API_KEY=" + HonchoKey}
}

// Conclusions returns what is stored, oldest first.
func (h *Honcho) Conclusions() []Conclusion {
	defer h.lock()()
	return slices.Clone(h.conclusions)
}

func (h *Honcho) getOrCreate(w http.ResponseWriter, r *http.Request) {
	id := body[struct{ ID string }](r).ID
	if !regexp.MustCompile(`^[a-zA-Z0-9_-]{1,512}$`).MatchString(id) {
		answer(w, http.StatusUnprocessableEntity, object{"detail": []object{{"msg": "String should match pattern"}}})
		return
	}
	h.known[r.URL.Path+"/"+id] = true
	answer(w, http.StatusOK, object{"id": id})
}

func (h *Honcho) create(w http.ResponseWriter, r *http.Request) {
	batch, workspace := body[struct{ Conclusions []Conclusion }](r).Conclusions, "/v3/workspaces/"+r.PathValue("w")
	for i, c := range batch {
		if !h.known[workspace] || !h.known[workspace+"/peers/"+c.Observer] || !h.known[workspace+"/peers/"+c.Observed] {
			answer(w, http.StatusNotFound, object{"detail": "Peer not found"})
			return
		}
		if c.Content == "" || utf8.RuneCountInString(c.Content) > 65535 || i == 100 {
			answer(w, http.StatusUnprocessableEntity, object{"detail": []object{{"msg": "Value is out of bounds"}}})
			return
		}
		h.made++
		batch[i].ID = strconv.Itoa(h.made)
	}
	h.conclusions = append(h.conclusions, batch...)
	answer(w, http.StatusCreated, batch)
}

func (h *Honcho) list(w http.ResponseWriter, r *http.Request) {
	filter := body[struct{ Filters Conclusion }](r).Filters
	var list []Conclusion
	for _, c := range slices.Backward(h.conclusions) {
		if (filter.Observer == "" || filter.Observer == c.Observer) && (filter.Observed == "" || filter.Observed == c.Observed) {
			list = append(list, c)
		}
	}
	number, _ := strconv.Atoi(r.URL.Query().Get("page"))
	items, _ := page(list, number)
	answer(w, http.StatusOK, object{"items": items, "total": len(list), "page": max(number, 1), "size": pageSize, "pages": (len(list) + pageSize - 1) / pageSize})
}

func (h *Honcho) remove(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(h.conclusions, func(c Conclusion) bool { return c.ID == r.PathValue("id") })
	if i < 0 {
		answer(w, http.StatusNotFound, object{"detail": "Conclusion not found"})
		return
	}
	h.conclusions = slices.Delete(h.conclusions, i, i+1)
	w.WriteHeader(http.StatusNoContent)
}
