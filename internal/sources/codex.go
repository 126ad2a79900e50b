package sources

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/debrief-dev/debrief/internal/domain"
)

// A rollout tells of a message in up to three ways. Only the best that occurs is used.
type telling int

const (
	toldOnce telling = iota
	promptEvent
	promptCompleted
	promptItem
	replyItem
	replyEvent
	replyCompleted
)

// move is something that happened. Moves wait until the whole rollout has shown how it tells of them.
type move struct {
	telling telling
	at      domain.Time
	play    func()
}

type codexReader struct {
	transcript
	file     string
	subagent bool
	at       domain.Time
	moves    []move
	// lineage is a digest of where the conversation has got to, which a fork shares with its parent.
	lineage string
}

func newCodexReader(out *output, file string) format {
	return &codexReader{transcript: transcript{out: out, session: domain.Session{Source: domain.SourceCodex}}, file: file}
}

func (r *codexReader) later(how telling, play func()) {
	r.moves = append(r.moves, move{how, r.at, play})
}

func (r *codexReader) add(data []byte) error {
	var row codexRow
	if err := decode(data, &row); err != nil {
		return err
	}
	r.at = max(r.at, domain.Time(row.Timestamp))
	switch {
	case row.Type == "session_meta":
		return r.meta(row.Payload)
	case row.Type == "event_msg":
		return r.event(row.Payload)
	case row.Type == "response_item":
		return r.item(row.Payload)
	case row.Type == "" && row.ID != "":
		return r.meta(data)
	case row.Payload == nil:
		return r.item(data)
	}
	return nil
}

func (r *codexReader) meta(data []byte) error {
	var meta codexMeta
	if err := decode(data, &meta); err != nil {
		return err
	}
	r.later(toldOnce, func() {
		if r.count == 0 {
			r.lineage = cmp.Or(meta.ForkedFromID, meta.ID)
		}
	})
	if r.session.ID != "" || meta.ID == "" {
		return nil // A later one is a parent's.
	}
	r.session.ID = domain.SourceCodex + ":" + meta.ID
	r.subagent = meta.Source.Kind() == '{' && strings.Contains(string(meta.Source), `"subagent"`)
	return r.locate(meta.Cwd)
}

func (r *codexReader) locate(cwd string) error {
	if r.session.Project != "" || cwd == "" {
		return nil
	}
	if r.session.Project = cwd; !r.out.wants(cwd) {
		return errElsewhere
	}
	return nil
}

func (r *codexReader) event(data []byte) error {
	var event codexEvent
	if err := decode(data, &event); err != nil {
		return err
	}
	switch turnID := event.TurnID; {
	case event.Type == "task_started" && isUUID(turnID):
		r.later(toldOnce, func() { r.lineage = turnID })
	case event.Type == "turn_aborted":
		r.later(toldOnce, r.interrupt)
	case event.Type == "user_message":
		r.typed(promptEvent, textOf(event.Message), len(event.Images)+len(event.LocalImages) > 0)
	case event.Type == "agent_message":
		r.said(replyEvent, textOf(event.Message))
	case event.Type == "item_completed" && event.Item.Type == "UserMessage":
		r.typed(promptCompleted, textOf(event.Item.Content), true)
	case event.Type == "item_completed" && event.Item.Type == "AgentMessage":
		r.said(replyCompleted, textOf(event.Item.Content))
	}
	return nil
}

func (r *codexReader) item(data []byte) error {
	var item codexItem
	if err := decode(data, &item); err != nil {
		return err
	}
	switch id := item.CallID; {
	case item.Type == "message" && item.Role == "assistant":
		r.said(replyItem, item.Content.text())
	case item.Type == "message" && item.Role == "user":
		return r.userItem(item.Content)
	case strings.HasSuffix(item.Type, "_call"):
		tool := cmp.Or(item.Name, strings.TrimSuffix(item.Type, "_call"))
		input := stepInput(tool, jsontext.Value(cmp.Or(textOf(item.Arguments), textOf(item.Input), string(item.Action))))
		r.later(toldOnce, func() { r.call(id, tool, input) })
	case strings.HasSuffix(item.Type, "_call_output"):
		switch text, failed := codexOutcome(textOf(item.Output)); {
		case hasAnyPrefix(text, "aborted by user", "exec command rejected by user", "patch rejected by user", "rejected by user"):
			r.later(toldOnce, func() { r.refuse(id) })
		case failed:
			r.later(toldOnce, func() { r.fail(id, text) })
		}
	}
	return nil
}

func (r *codexReader) userItem(parts content) error {
	text := parts.text()
	if strings.HasPrefix(text, "<skill>") {
		name := element(text, "name")
		r.later(toldOnce, func() {
			if turn := r.current(); turn != nil && name != "" {
				turn.Skills = append(turn.Skills, name)
			}
		})
	}
	parts = slices.DeleteFunc(parts, func(p part) bool {
		return hasAnyPrefix(strings.TrimSpace(p.Text), "<", "# AGENTS.md instructions")
	})
	if len(parts) > 0 {
		r.typed(promptItem, parts.text(), parts.hasImage())
	}
	if strings.HasPrefix(text, "<environment_context>") {
		return r.locate(element(text, "cwd"))
	}
	return nil
}

func (r *codexReader) said(how telling, text string) { r.later(how, func() { r.say(text) }) }

func (r *codexReader) typed(how telling, text string, image bool) {
	if _, request, ok := strings.Cut(text, "## My request for Codex:"); ok {
		text = request
	}
	text = orPlaceholder(text, image)
	r.later(how, func() {
		r.lineage = domain.Digest(cmp.Or(r.lineage, r.session.ID), text)
		r.prompt(r.lineage[:8], "codex-turn:"+r.lineage, text)
	})
}

func (r *codexReader) finish() {
	if r.subagent {
		return
	}
	stem, _, _ := strings.Cut(path.Base(r.file), ".")
	r.session.ID = cmp.Or(r.session.ID, domain.SourceCodex+":"+stem)
	prompt, reply := r.best(promptEvent, promptCompleted, promptItem), r.best(replyItem, replyEvent, replyCompleted)
	for _, m := range r.moves {
		if m.telling == toldOnce || m.telling == prompt || m.telling == reply {
			r.active(m.at)
			m.play()
		}
	}
	r.transcript.finish()
}

func (r *codexReader) best(tellings ...telling) telling {
	for _, how := range tellings {
		if slices.ContainsFunc(r.moves, func(m move) bool { return m.telling == how }) {
			return how
		}
	}
	return toldOnce
}
