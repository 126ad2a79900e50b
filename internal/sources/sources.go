// Package sources recognises and reads the formats in which agents and chat
// hosts keep their conversations. It is not a public API.
//
// Find turns paths into inputs. Reading an input gives batches of evidence that
// are redacted and ready to store.
package sources

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/textfile"
	"github.com/debrief-dev/debrief/schemas"
)

// Batch is some of what an input holds.
type Batch struct {
	domain.Evidence
	// Problems name what was skipped: the file, the line and the remedy.
	Problems []string
	// Size is roughly the bytes of the evidence.
	Size int
}

// Append adds another batch to this one.
func (b *Batch) Append(more Batch) {
	b.Sessions = append(b.Sessions, more.Sessions...)
	b.Turns = append(b.Turns, more.Turns...)
	b.Signals = append(b.Signals, more.Signals...)
	b.Usage = append(b.Usage, more.Usage...)
	b.Problems = append(b.Problems, more.Problems...)
	b.Size += more.Size
}

// Reader reads inputs.
type Reader struct {
	Reactions schemas.Reactions
	// Emit is given each batch. An error from it ends the reading.
	Emit func(Batch) error
}

// Events reads a stream of events. The name stands for it in problems.
func (r Reader) Events(ctx context.Context, stream io.Reader, name string) error {
	out := &output{Reader: r, ctx: ctx, name: name}
	in := newRecords(textfile.NewReader(stream))
	defer in.close()
	reader := eventReader{out}
	for next := range in.all {
		if next.err == nil {
			next.err = reader.add(next.data)
		}
		if out.problem(next.line, next.err); out.stopped() {
			break
		}
	}
	return errors.Join(in.err, out.flush())
}

// output gathers what is found in one input, and emits it in batches.
type output struct {
	Reader
	ctx   context.Context //nolint:containedctx // An output lives for one call.
	name  string
	batch Batch
	err   error
}

// batchSize bounds the memory that one input takes, however large it is.
const batchSize = 1 << 20

func (o *output) keep(evidence domain.Evidence) {
	const row = 200
	size := row * (len(evidence.Sessions) + len(evidence.Turns) + len(evidence.Signals))
	evidence = Clean(evidence)
	for _, turn := range evidence.Turns {
		size += len(turn.Prompt) + len(turn.Reply)
		for _, step := range turn.Steps {
			size += row/4 + len(step.Input) + len(step.Output)
		}
	}
	for _, usage := range evidence.Usage {
		size += row + len(usage.Text)
	}
	o.add(Batch{Evidence: evidence, Size: size})
}

// problem reports a line that was skipped, if err is not nil.
func (o *output) problem(line int, err error) {
	if err != nil {
		text := fmt.Sprintf("%s:%d: %v", o.name, line, err)
		o.add(Batch{Problems: []string{text}, Size: len(text)})
	}
}

func (o *output) add(more Batch) {
	if o.batch.Append(more); o.batch.Size >= batchSize {
		o.err = o.flush()
	}
}

func (o *output) flush() error {
	batch := o.batch
	o.batch = Batch{}
	if o.stopped() || batch.Size == 0 {
		return o.err
	}
	return o.Emit(batch)
}

func (o *output) stopped() bool {
	if o.err == nil {
		o.err = o.ctx.Err()
	}
	return o.err != nil
}
