// Package textfile reads files as people save them and replaces files safely.
// It is not a public API.
package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader decodes r to UTF-8, going by its byte order mark if it has one.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns a file's text as UTF-8.
func Read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(NewReader(bytes.NewReader(data)))
}

// Replace writes a file atomically, making its folder, unless it already holds
// data. It reports whether it wrote. A symbolic link stays a link.
func Replace(path string, data []byte) (bool, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.ReadFile(path)
	if err == nil && bytes.Equal(old, data) {
		return false, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return false, err
	}
	staged, err := stage(path, data)
	defer os.Remove(staged)
	if err == nil {
		if err = atomic.ReplaceFile(staged, path); errors.Is(err, fs.ErrNotExist) {
			return Replace(path, data) // Another writer finished first, and took ours for a leftover.
		}
	}
	if err != nil {
		return false, fmt.Errorf("write %s: %w", path, err)
	}
	removeLeftovers(path)
	return true, nil
}

// stagedPrefix tells our staged copies of a file from anything of the user's.
func stagedPrefix(path string) string { return "." + filepath.Base(path) + ".debrief-staged-" }

// stage writes data beside path, with that file's mode, and returns the copy's name.
func stage(path string, data []byte) (string, error) {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode()
	}
	file, err := os.CreateTemp(filepath.Dir(path), stagedPrefix(path)+"*")
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return file.Name(), cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close())
}

// removeLeftovers removes what killed writers staged, which could hold text that is later erased.
func removeLeftovers(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // The write itself has succeeded.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stagedPrefix(path)) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}
