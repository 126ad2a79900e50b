package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// ErrLongLine is the error for a line that is over its limit.
var ErrLongLine = errors.New("the line is too long")

// ReadLine returns the next line with its newline, or the last with io.EOF. The
// line is valid until the next read. One over limit bytes is passed over without
// being held whole. Every byte that is consumed is also written to seen.
//
// A bufio.Scanner would stop at such a line, and takes quadratic time to reach it.
func ReadLine(in *bufio.Reader, limit int, seen io.Writer) ([]byte, error) {
	var parts [][]byte
	for size := 0; ; {
		part, err := in.ReadSlice('\n')
		_, _ = seen.Write(part)
		size += len(part)
		more := errors.Is(err, bufio.ErrBufferFull)
		switch {
		case more && size > limit:
			parts = nil
		case more:
			parts = append(parts, bytes.Clone(part))
		case size > limit:
			return nil, ErrLongLine
		case parts == nil:
			return part, err
		default:
			return bytes.Join(append(parts, part), nil), err
		}
	}
}
