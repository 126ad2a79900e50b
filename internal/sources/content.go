package sources

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/debrief-dev/debrief/internal/domain"
)

// content is a message's parts. In JSON it is a list of them, or one string.
type content []part

// part is a block of a message, in any of the agents' dialects.
type part struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	Value string `json:"value"`

	ID    string         `json:"id"`
	Name  string         `json:"name"`
	Input jsontext.Value `json:"input"`

	ToolUseID string `json:"tool_use_id"`
	IsError   bool   `json:"is_error"`
	// Result is decoded only if it tells of an error.
	Result jsontext.Value `json:"content"`
}

func (c *content) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '"' {
		return json.UnmarshalDecode(decoder, (*[]part)(c))
	}
	*c = content{{Type: "text"}}
	return json.UnmarshalDecode(decoder, &(*c)[0].Text)
}

func (c content) text() string {
	var texts []string
	for i := range c {
		if text := cmp.Or(c[i].Text, c[i].Value); text != "" && c[i].Type != "thinking" && c[i].Type != "reasoning" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func (c content) hasImage() bool {
	return slices.ContainsFunc(c, func(p part) bool { return strings.Contains(strings.ToLower(p.Type), "image") })
}

// orPlaceholder returns the trimmed text, or what stands for a message with none.
func orPlaceholder(text string, image bool) string {
	if image {
		return cmp.Or(strings.TrimSpace(text), imagePrompt)
	}
	return cmp.Or(strings.TrimSpace(text), emptyPrompt)
}

// textOf returns the words in a value that is a string or parts, and else the JSON itself.
func textOf(value jsontext.Value) string {
	var parts content
	if decode(value, &parts) == nil && (len(parts) == 0 || parts[0].Type != "") {
		return parts.text()
	}
	return compact(value)
}

func compact(value jsontext.Value) string {
	value = value.Clone()
	_ = value.Compact(lenient) // What is not JSON stays as it is.
	return string(value)
}

// instant is a time as logs and database exports write it. One without a zone is in UTC.
type instant domain.Time

func (i *instant) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	parsed, err := parseTime(string(text))
	if err != nil {
		parsed, err = parseTime(strings.TrimSpace(string(text)) + "Z")
	}
	*i = instant(domain.At(parsed))
	return err
}

// parseTime reads RFC 3339, and the near forms that databases and date libraries print. It needs a zone.
func parseTime(text string) (parsed time.Time, err error) {
	if parsed, err = time.Parse(time.RFC3339, text); err == nil {
		return parsed, nil
	}
	text = strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	for _, zone := range []string{"Z07:00", "Z07", "Z0700", " Z07:00", " Z0700", " UTC"} {
		if parsed, err = time.Parse("2006-01-02T15:04:05"+zone, text); err == nil {
			break
		}
	}
	return parsed, err
}

// arguments holds the fields that say what a tool call was about.
type arguments struct {
	Command      words  `json:"command"`
	Cmd          words  `json:"cmd"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Path         string `json:"path"`
	Pattern      string `json:"pattern"`
	Query        string `json:"query"`
	URL          string `json:"url"`
	Skill        string `json:"skill"`
	Name         string `json:"name"`
	Description  string `json:"description"`
	Subject      string `json:"subject"`
}

// words is a command line. In JSON it is a string, or a list of arguments.
type words string

func (w *words) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return json.UnmarshalDecode(decoder, (*string)(w))
	}
	var list []string
	err := json.UnmarshalDecode(decoder, &list)
	if len(list) == 3 && (list[1] == "-lc" || list[1] == "-c") && strings.HasSuffix(list[0], "sh") {
		list = list[2:]
	}
	*w = words(strings.Join(list, " "))
	return err
}

// stepInput returns a call's command line, path or query, or else its arguments as they are.
func stepInput(tool string, raw jsontext.Value) string {
	if tool == "apply_patch" {
		return patchedFiles(string(raw))
	}
	var a arguments
	if decode(raw, &a) != nil {
		return compact(raw)
	}
	switch tool {
	case "Skill":
		return strings.TrimPrefix(cmp.Or(a.Skill, a.Name, string(a.Command)), "/")
	case "Task", "Agent", "TaskCreate":
		return cmp.Or(a.Subject, a.Description)
	case "TodoWrite", "ExitPlanMode", "update_plan":
		return "" // The agent's notes to itself are long, and are no part of the job.
	}
	search := strings.TrimSpace(a.Pattern + " " + a.Path)
	if input := cmp.Or(string(a.Command), string(a.Cmd), a.FilePath, a.NotebookPath, a.Query, a.URL, search); input != "" {
		return input
	}
	return compact(raw)
}

// patchedFiles returns the paths that a Codex patch changes, one a line.
func patchedFiles(patch string) string {
	var paths []string
	for line := range strings.Lines(strings.ReplaceAll(patch, `\n*** `, "\n*** ")) {
		if _, path, ok := strings.Cut(line, " File: "); ok && strings.HasPrefix(line, "*** ") {
			path, _, _ = strings.Cut(path, `\n`)
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	return strings.Join(paths, "\n")
}
