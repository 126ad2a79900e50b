package sources

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
)

// claudeRow is a line of a Claude Code transcript.
type claudeRow struct {
	Type             string  `json:"type"`
	UUID             string  `json:"uuid"`
	SessionID        string  `json:"sessionId"`
	Timestamp        instant `json:"timestamp"`
	Cwd              string  `json:"cwd"`
	IsSidechain      bool    `json:"isSidechain"`
	IsCompactSummary bool    `json:"isCompactSummary"`
	claudeAuthor
	Message struct {
		Model   string  `json:"model"`
		Content content `json:"content"`
	} `json:"message"`
	Attachment struct {
		Type        string  `json:"type"`
		CommandMode string  `json:"commandMode"`
		Prompt      content `json:"prompt"`
		claudeAuthor
	} `json:"attachment"`
}

type claudeAuthor struct {
	IsMeta bool `json:"isMeta"`
	Origin struct {
		Kind string `json:"kind"`
	} `json:"origin"`
}

func (a claudeAuthor) isMachine() bool {
	return a.IsMeta || (a.Origin.Kind != "" && a.Origin.Kind != "human")
}

const (
	claudeRefusal      = "The user doesn't want to proceed"
	claudeFeedback     = "the user said:\n"
	claudeInterruption = "[Request interrupted by user"
)

var (
	// claudeInjected are the elements that the harness adds to what a person typed.
	claudeInjected = []string{"system-reminder", "ide_opened_file", "ide_selection", "system_instruction", "system-instruction"}
	// claudeUntyped begin the user rows that are no prompts.
	claudeUntyped = []string{"<command-name>", "<local-command-", "<bash-", "<task-notification", "<teammate-message",
		claudeInterruption, "Operation stopped by hook:", "The user wants to clarify these questions"}
)

// ClaudeSession returns the id of the session that Claude Code calls sessionID.
func ClaudeSession(sessionID string) string { return domain.SourceClaude + ":" + sessionID }

type claudeReader struct {
	transcript
	file string
	// seen holds the rows' uuids and the turns' names.
	seen    map[string]bool
	trimmed []byte
}

func newClaudeReader(out *output, file string) format {
	return &claudeReader{transcript: transcript{out: out, session: domain.Session{Source: domain.SourceClaude}},
		file: file, seen: map[string]bool{}}
}

func (r *claudeReader) add(data []byte) error {
	row, err := r.decode(data)
	if err != nil {
		return err
	}
	if r.session.Project == "" && row.Cwd != "" {
		if r.session.Project = row.Cwd; !r.out.wants(row.Cwd) {
			return errElsewhere
		}
	}
	if !isConversation(row.Type) || row.IsSidechain || row.IsCompactSummary || row.isMachine() || r.seen[row.UUID] {
		return nil
	}
	if row.UUID != "" {
		row.UUID = strings.Clone(row.UUID) // A decoded string keeps its whole line in memory.
		r.seen[row.UUID] = true
	}
	if r.session.ID == "" {
		r.session.ID = ClaudeSession(r.sessionName(row.SessionID))
	}
	r.active(domain.Time(row.Timestamp))
	switch queued := row.Attachment; {
	case row.Type == "assistant" && row.Message.Model != "<synthetic>":
		r.assistant(row.Message.Content)
	case row.Type == "user":
		r.user(row.UUID, row.Message.Content)
	case queued.Type == "queued_command" && queued.CommandMode == "prompt" && !queued.isMachine():
		r.typed(row.UUID, queued.Prompt.text(), queued.Prompt.hasImage())
	}
	return nil
}

func isConversation(rowType string) bool {
	return rowType == "user" || rowType == "assistant" || rowType == "attachment"
}

// sessionName prefers the file's name, because a resumed file starts with another session's rows.
func (r *claudeReader) sessionName(sessionID string) string {
	stem, _, _ := strings.Cut(path.Base(r.file), ".")
	if isUUID(stem) {
		return stem
	}
	return cmp.Or(sessionID, stem)
}

func isUUID(text string) bool { return len(text) == 36 && strings.Count(text, "-") == 4 }

func (r *claudeReader) assistant(blocks content) {
	for i := range blocks {
		switch block := &blocks[i]; block.Type {
		case "text":
			r.say(block.Text)
		case "tool_use":
			r.call(strings.Clone(block.ID), strings.Clone(block.Name), stepInput(block.Name, block.Input))
		}
	}
}

func (r *claudeReader) user(uuid string, blocks content) {
	if !slices.ContainsFunc(blocks, func(p part) bool { return p.Type == "tool_result" }) {
		r.typed(uuid, blocks.text(), blocks.hasImage())
		return
	}
	var feedback string
	for i := range blocks {
		if blocks[i].Type == "tool_result" {
			feedback = cmp.Or(feedback, r.result(&blocks[i]))
		}
	}
	r.typed(uuid, feedback, false)
}

// result records how a call ended, and returns what the person typed if they refused it.
func (r *claudeReader) result(block *part) (feedback string) {
	if !block.IsError {
		if turn, step := r.step(block.ToolUseID); step != nil && step.Tool == "Skill" && step.Input != "" {
			turn.Skills = append(turn.Skills, step.Input)
		}
		return ""
	}
	switch text := textOf(block.Result); {
	case strings.HasPrefix(text, claudeRefusal):
		r.refuse(block.ToolUseID)
		_, feedback, _ = strings.Cut(text, claudeFeedback)
	case hasAnyPrefix(text, "The user doesn't want to take this action", claudeInterruption):
		r.refuse(block.ToolUseID)
	default:
		text = strings.TrimPrefix(strings.TrimSuffix(withoutInjected(text), "</tool_use_error>"), "<tool_use_error>")
		r.fail(block.ToolUseID, text)
	}
	return feedback
}

func (r *claudeReader) typed(uuid, text string, image bool) {
	if text = withoutInjected(text); strings.HasPrefix(text, claudeInterruption) {
		r.interrupt()
	}
	if (text == "" && !image) || hasAnyPrefix(text, claudeUntyped...) {
		return
	}
	var command string
	if strings.HasPrefix(text, "<command-message>") {
		command = cmp.Or(element(text, "command-name"), element(text, "command-message"))
		text = command + " " + element(text, "command-args")
	}
	var key string
	if text = orPlaceholder(text, image); uuid != "" {
		key = "claude-row:" + domain.Digest(uuid, text)
	}
	r.prompt(r.turnName(uuid), key, text)
	if turn := r.current(); turn != nil && command != "" {
		turn.Skills = append(turn.Skills, strings.TrimPrefix(command, "/"))
	}
}

// turnName is the start of the row's uuid, or all of it if another turn has that.
func (r *claudeReader) turnName(uuid string) string {
	const short = 8
	if len(uuid) <= short || r.seen[uuid[:short]] {
		return cmp.Or(uuid, strconv.Itoa(r.count+1))
	}
	r.seen[uuid[:short]] = true
	return uuid[:short]
}

// withoutInjected cuts the harness's elements out of a text, and trims it.
func withoutInjected(text string) string {
	for _, name := range claudeInjected {
		var kept strings.Builder
		for {
			before, rest, _ := strings.Cut(text, "<"+name+">")
			_, after, closed := strings.Cut(rest, "</"+name+">")
			if !closed {
				break
			}
			kept.WriteString(before)
			text = after
		}
		text = kept.String() + text
	}
	return strings.TrimSpace(text)
}

func element(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	inner, _, _ := strings.Cut(rest, "</"+name+">")
	return strings.TrimSpace(inner)
}
