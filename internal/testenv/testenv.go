// Package testenv finds the data that tests read. It is not a public API.
package testenv

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Root returns a path in the checkout.
func Root(parts ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", filepath.Join(parts...))
}

// Shared returns a path in the folder of real samples and labelled sets beside
// the checkout. It skips the test only when that whole folder is absent.
func Shared(t testing.TB, parts ...string) string {
	t.Helper()
	root := Root("..", "shared")
	if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
		t.Skip("skipped: the real samples in ../shared are absent")
	}
	return filepath.Join(root, filepath.Join(parts...))
}
