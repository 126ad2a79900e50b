//go:build !postgres

package storetest

import "testing"

// URL returns the value for --db, which is empty for SQLite.
func URL(testing.TB) string { return "" }
