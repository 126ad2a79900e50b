package sources

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// codexRow is a line of a Codex rollout. The oldest rollouts have bare items, after a header.
type codexRow struct {
	Timestamp instant        `json:"timestamp"`
	Type      string         `json:"type"`
	ID        string         `json:"id"`
	Payload   jsontext.Value `json:"payload"`
}

type codexMeta struct {
	ID           string         `json:"id"`
	ForkedFromID string         `json:"forked_from_id"`
	Cwd          string         `json:"cwd"`
	Source       jsontext.Value `json:"source"`
}

type codexEvent struct {
	Type        string           `json:"type"`
	TurnID      string           `json:"turn_id"`
	Message     jsontext.Value   `json:"message"`
	Images      []jsontext.Value `json:"images"`
	LocalImages []jsontext.Value `json:"local_images"`
	Item        struct {
		Type    string         `json:"type"`
		Content jsontext.Value `json:"content"`
	} `json:"item"`
}

type codexItem struct {
	Type      string         `json:"type"`
	Role      string         `json:"role"`
	Content   content        `json:"content"`
	Name      string         `json:"name"`
	CallID    string         `json:"call_id"`
	Arguments jsontext.Value `json:"arguments"`
	Input     jsontext.Value `json:"input"`
	Action    jsontext.Value `json:"action"`
	Output    jsontext.Value `json:"output"`
}

// codexOutcome finds the exit code that a call's output holds in its text, and drops the wrapping.
func codexOutcome(output string) (text string, failed bool) {
	var wrapped struct {
		Output   string `json:"output"`
		Metadata *struct {
			ExitCode int `json:"exit_code"`
		} `json:"metadata"`
	}
	if strings.HasPrefix(output, "{") && decode([]byte(output), &wrapped) == nil && wrapped.Metadata != nil {
		return wrapped.Output, wrapped.Metadata.ExitCode != 0
	}
	if header, body, ok := strings.Cut(output, "\nOutput:"); ok {
		for line := range strings.Lines(header) {
			if fields := strings.Fields(line); hasAnyPrefix(line, "Process exited with code ", "Exit code: ") {
				code := fields[len(fields)-1]
				return "Exit code " + code + body, code != "0"
			}
		}
		return output, false
	}
	firstLine, _, _ := strings.Cut(output, "\n")
	reason, _, _ := strings.Cut(firstLine, ":")
	return output, strings.HasSuffix(reason, " failed") || hasAnyPrefix(reason, "failed ", "execution error", "unsupported call")
}
