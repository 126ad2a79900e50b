//go:build postgres

package storetest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"strings"
	"testing"
)

// URL returns the value for --db: a new schema that is dropped when the test ends.
func URL(t testing.TB) string {
	t.Helper()
	address, err := url.Parse(os.Getenv("DEBRIEF_TEST_DB"))
	if err != nil || address.Scheme == "" {
		t.Fatal("set DEBRIEF_TEST_DB to the URL of a PostgreSQL database that tests may write to")
	}
	db, err := sql.Open("pgx", address.String())
	if err != nil {
		t.Fatal(err)
	}
	schema := "test_" + strings.ToLower(rand.Text())
	if _, err := db.ExecContext(t.Context(), "CREATE SCHEMA "+schema); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, _ = db.ExecContext(context.Background(), "DROP SCHEMA "+schema+" CASCADE")
		_ = db.Close()
	})
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}
