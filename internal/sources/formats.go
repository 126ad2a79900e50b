package sources

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/debrief-dev/debrief/internal/domain"
)

// ErrUnknownFormat is the error for input that is in no format that we read.
var ErrUnknownFormat = errors.New("not in a format that debrief reads: events, Claude Code, Codex, a Slack export, " +
	"Thoth's bridge.db, Yui rows or OpenAI messages; `debrief schema event` describes the simplest")

// errElsewhere ends the reading of a session that belongs to another project.
var errElsewhere = errors.New("another project's session")

// format reads the records of one file.
type format interface {
	// add says what is wrong with a record, if anything. It must not keep data.
	add(data []byte) error
	finish()
}

func newFormat(source string, out *output, file string) format {
	switch source {
	case domain.SourceClaude:
		return newClaudeReader(out, file)
	case domain.SourceCodex:
		return newCodexReader(out, file)
	case domain.SourceSlack:
		return newSlackDay(out, file)
	case domain.SourceYui:
		return newYuiReader(out, file)
	case domain.SourceOpenAI:
		return chatReader{out, map[string]int{}}
	}
	return eventReader{out}
}

// recognise returns the source that writes records like this one, or "".
func recognise(data []byte) string {
	var fields map[string]jsontext.Value
	if decode(data, &fields) != nil {
		return ""
	}
	has := func(names ...string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return fields[name] == nil })
	}
	isType := func(types ...string) bool { return slices.Contains(types, textOf(fields["type"])) }
	holds := func(list, field string) bool {
		return fields[list].Kind() == '[' && bytes.Contains(fields[list], []byte(`"`+field+`"`))
	}
	switch {
	case isType("turn", "reaction", "done", "usage") && (has("session") || has("at") || has("action")):
		return domain.SourceEvents
	case has("type", "sessionId"), has("type", "leafUuid"), isType("file-history-snapshot"), isType("user", "assistant") && has("message"):
		return domain.SourceClaude
	case isType("session_meta", "response_item", "event_msg") && has("payload"), has("record_type"), has("id", "timestamp", "instructions"),
		isType("message") && has("role", "content"):
		return domain.SourceCodex
	case has("sender", "body", "created_at"):
		return domain.SourceYui
	case has("ts") && (isType("message") || has("text", "user") || has("text", "bot_id")):
		return domain.SourceSlack
	case holds("messages", "role"), holds("conversations", "from"):
		return domain.SourceOpenAI
	}
	return ""
}

// reading is one pass over one file or stream.
type reading struct {
	out  *output
	file string
	// source is empty until a record shows it. Until then records wait in early.
	source string
	format format
	early  []record
	// fallback is the source of a stream that shows none.
	fallback string
	// known is how many bytes an earlier reading covered.
	known int64
	// growing says that the writer may still be at the last line.
	growing bool
}

// read returns how far it got.
func (r *reading) read(text io.Reader) (domain.Position, error) {
	const mostEarly, mostEarlyBytes = 100, 4 << 20
	in := newRecords(text)
	defer in.close()
	earlyBytes := 0
	for next := range in.all {
		if next.unfinished && r.growing && isCutOff(next.data) {
			break
		}
		if r.source == "" {
			r.source = recognise(next.data)
		}
		if r.source == "" && len(r.early) < mostEarly && earlyBytes+len(next.data) < mostEarlyBytes {
			next.data = bytes.Clone(next.data)
			r.early, earlyBytes = append(r.early, next), earlyBytes+len(next.data)
			continue
		}
		if err := r.start(); err != nil {
			return in.read, err
		}
		if err := r.add(next); err != nil {
			return in.read, err
		}
	}
	if in.err != nil || (r.source == "" && len(r.early) == 0) {
		return in.read, in.err
	}
	if err := r.start(); err != nil {
		return in.read, err
	}
	r.format.finish()
	return in.read, nil
}

// start makes the format's reader if there is none yet, and gives it the records that waited.
func (r *reading) start() error {
	if r.format != nil {
		return nil
	}
	if r.source == "" {
		if r.source = r.fallback; r.source == "" {
			return r.unknown()
		}
	}
	r.format = newFormat(r.source, r.out, r.file)
	for _, waiting := range r.early {
		if err := r.add(waiting); err != nil {
			return err
		}
	}
	return nil
}

// unknown explains why no record showed a format.
func (r *reading) unknown() error {
	if len(r.early) == 0 {
		return ErrUnknownFormat
	}
	switch first := r.early[0]; {
	case first.err != nil:
		return fmt.Errorf("line %d: %w. It is %w", first.line, first.err, ErrUnknownFormat)
	case !jsontext.Value(first.data).IsValid(lenient):
		return fmt.Errorf("line %d is not JSON, nor a CSV header with sender, body and created_at. It is %w", first.line, ErrUnknownFormat)
	}
	return ErrUnknownFormat
}

func (r *reading) add(next record) error {
	// What an earlier reading covered is needed again only where later records depend on it.
	old := next.offset < r.known
	if old && r.source == domain.SourceEvents {
		return nil
	}
	err := next.err
	if err == nil {
		err = r.format.add(next.data)
	}
	if errors.Is(err, errElsewhere) {
		return err
	}
	if !old {
		r.out.problem(r.file, next.line, err)
	}
	if r.out.stopped() {
		return r.out.err
	}
	return nil
}

func isCutOff(data []byte) bool { return errors.Is(decode(data, new(struct{})), errCutOff) }
