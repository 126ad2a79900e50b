package textfile_test

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/debrief-dev/debrief/internal/textfile"
)

// FuzzReadLine holds it against strings.Lines, with a buffer that most lines overflow.
func FuzzReadLine(f *testing.F) {
	const limit = 40
	f.Add("short\n" + strings.Repeat("x", limit-1) + "\n" + strings.Repeat("y", limit) + "\n\nlast")
	f.Fuzz(func(t *testing.T, text string) {
		var seen strings.Builder
		in := bufio.NewReaderSize(strings.NewReader(text), 16)
		for want := range strings.Lines(text) {
			got, err := textfile.ReadLine(in, limit, &seen)
			if long := errors.Is(err, textfile.ErrLongLine); long != (len(want) > limit) || (!long && string(got) != want) {
				t.Fatalf("got %q, %v; want %q", got, err, want)
			}
		}
		if rest, err := textfile.ReadLine(in, limit, &seen); len(rest) > 0 || !errors.Is(err, io.EOF) || seen.String() != text {
			t.Errorf("at the end: %q, %v, having seen %q", rest, err, seen.String())
		}
	})
}
