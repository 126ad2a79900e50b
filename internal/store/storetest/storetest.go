// Package storetest gives tests an empty store. It is SQLite, or with the build
// tag postgres a new schema in the database at DEBRIEF_TEST_DB. It is not a public API.
package storetest

import (
	"path/filepath"
	"testing"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/store"
	"github.com/debrief-dev/debrief/schemas"
)

// Open returns an empty store with the default reactions.
func Open(t testing.TB) *store.Store {
	t.Helper()
	return OpenWith(t, Options(t))
}

// Options names an empty store, for tests that open it more than once.
func Options(t testing.TB) store.Options {
	t.Helper()
	return store.Options{URL: URL(t), Path: filepath.Join(t.TempDir(), "debrief.db"), Workspace: "default",
		Policy: domain.Policy{Reactions: schemas.DefaultReactions()}}
}

// OpenWith opens a store until the test ends.
func OpenWith(t testing.TB, options store.Options) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}
