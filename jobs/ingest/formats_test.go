package ingest_test

import (
	"archive/zip"
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/testenv"
	"github.com/debrief-dev/debrief/jobs/jobstest"
	"github.com/debrief-dev/debrief/prompts"
)

const yuiOutline = `
yui
  u12: "Plan my week, café days too" → "Squats on Tuesday?\nThen a \"tabata\"." love:u12
  u12: "" → "Shall I book the pool?" later:u12
  u12: "" → "Try a longer run?" priority:u12
  u12: "" → "Buy new shoes?" decline:u12
  u12: "" → "Add a rest day?"`

var outlines = map[string]string{
	"claude.jsonl": `
claude in /src/app
  me: "run the tests" → "All pass." [testing] success:me
    Bash make check failed "Exit code 2\nNo rule to make target"
    Skill testing
    Skill absent failed "Unknown skill: absent"
  me: "/release v2" → "" [release]
    Write VERSION refused
  me: "tag it instead" → "" interrupted
  me: "[image]" → ""
  me: "Implement the following plan: tag" → "" scripted`,
	"codex.jsonl": `
codex in /src/app
  me: "fix the build" → "It builds." failure:me
    shell go build failed "Exit code 1\nundefined: x"
    apply_patch a.go`,
	"openai.jsonl": `
openai ended
  me: "Where is order 7?" → "I cannot find it." failure:me
    find {"order":7} failed "Error: no such order"
openai ended
  me: "Add 2 and 2" → "4."
    add {"a":2,"b":2}`,
	"slack": `
slack ended
  UANA: "@helper is 1 < 2? See the page (https://example.com)" → "Yes.\n\nIt still is." success:UANA remember:UANA
slack private
  UANA: "Draft my review" → "Here it is."`,
	"yui.json": yuiOutline,
	"yui.csv":  yuiOutline,
}

func TestEachFormatIsRecognisedAndRead(t *testing.T) {
	for name, want := range outlines {
		t.Run(name, func(t *testing.T) {
			w := jobstest.New(t)
			read(t, w, fixture(name))
			same(t, outline(t, w), want)
		})
	}
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	indented := func(lines string) string {
		var out bytes.Buffer
		for line := range strings.Lines(lines) {
			same(t, json.Indent(&out, []byte(line), "", "  "), nil)
		}
		return out.String()
	}
	codex, table := fixtureText("codex.jsonl"), fixtureText("yui.csv")
	for name, c := range map[string]struct{ text, like string }{
		"UTF-16":           {must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(codex)), "codex.jsonl"},
		"BOM and CRLF":     {"\uFEFF" + strings.ReplaceAll(codex, "\n", "\r\n\r\n"), "codex.jsonl"},
		"no final newline": {strings.TrimSpace(codex), "codex.jsonl"},
		"indented":         {indented(codex), "codex.jsonl"},
		"an array":         {"[" + strings.ReplaceAll(strings.TrimSpace(codex), "\n", ",") + "]", "codex.jsonl"},
		"zstd":             {string(must(zstd.NewWriter(nil)).EncodeAll([]byte(codex), nil)), "codex.jsonl"},
		"a title and CRLF": {"Export of March\r\n\r\n" + strings.ReplaceAll(table, "\n", "\r\n"), "yui.csv"},
		"CR alone":         {strings.NewReplacer("?\n", "?\n", "\n", "\r").Replace(table), "yui.csv"},
		"semicolons":       {strings.NewReplacer(", ", ", ", ",", ";").Replace(table), "yui.csv"},
	} {
		t.Run(name, func(t *testing.T) {
			w := jobstest.New(t)
			read(t, w, temporary(t, "saved.txt", c.text))
			same(t, outline(t, w), outlines[c.like])
		})
	}
}

func TestSamplesGiveTheirCounts(t *testing.T) {
	for _, table := range must(filepath.Glob(testenv.Shared(t, "samples", "*", "COUNTS.tsv"))) {
		var total [3]int
		counts := func(path string) [3]int {
			n := read(t, jobstest.New(t), path)
			return [3]int{n.Sessions, n.Prompts, n.Signals}
		}
		for _, line := range strings.Split(strings.TrimSpace(string(must(os.ReadFile(table)))), "\n")[1:] {
			var file string
			var want [3]int
			must(fmt.Sscan(line, &file, &want[0], &want[1], &want[2]))
			if got := counts(filepath.Join(filepath.Dir(table), file)); got != want {
				t.Errorf("%s: got %v sessions, prompts and reactions, want %v", file, got, want)
			}
			total = [3]int{total[0] + want[0], total[1] + want[1], total[2] + want[2]}
		}
		if got := counts(filepath.Dir(table)); got != total {
			t.Errorf("%s: got %v for the whole folder, want %v", table, got, total)
		}
	}
}

func TestASlackExportReadsAlikeFromAZip(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	same(t, writer.AddFS(os.DirFS(fixture("slack"))), nil)
	same(t, writer.Close(), nil)
	w := jobstest.New(t)
	read(t, w, temporary(t, "export.zip", archive.String()))
	same(t, outline(t, w), outlines["slack"])
	same(t, read(t, w, fixture("slack")), domain.Ingested{})
}

func TestALaterSlackExportTakesAReactionBack(t *testing.T) {
	w, later := jobstest.New(t), t.TempDir()
	read(t, w, fixture("slack"))
	same(t, os.CopyFS(later, os.DirFS(fixture("slack"))), nil)
	const day = "general/2026-03-02.json"
	write(t, filepath.Join(later, day), strings.NewReplacer(`"UANA","UBOT"`, `"UBOT"`, "Yes.", "Y").Replace(fixtureText("slack/"+day)))
	read(t, w, later)
	same(t, outline(t, w), strings.NewReplacer(" success:UANA", "", "Yes.", "Y").Replace(outlines["slack"]))
}

func TestALaterYuiExportTakesABadgeBack(t *testing.T) {
	w := jobstest.New(t)
	read(t, w, fixture("yui.json"))
	read(t, w, temporary(t, "later.csv", strings.Replace(fixtureText("yui.csv"), "👎,2026-03-02 10:00:00+00", ",", 1)))
	same(t, outline(t, w), strings.Replace(yuiOutline, " decline:u12", "", 1))
}

func TestAForkedCopyOfATurnCountsOnce(t *testing.T) {
	for name, fork := range map[string]string{
		"claude.jsonl": strings.ReplaceAll(fixtureText("claude.jsonl"), `"one"`, `"fork"`) +
			`{"type":"user","uuid":"z","sessionId":"fork","message":{"content":"another way"}}`,
		"codex.jsonl": `{"type":"session_meta","payload":{"id":"fork"}}` + "\n" + fixtureText("codex.jsonl") +
			`{"type":"event_msg","payload":{"type":"user_message","message":"another way"}}`,
	} {
		w := jobstest.New(t)
		read(t, w, fixture(name))
		same(t, read(t, w, temporary(t, name, fork)), domain.Ingested{Sessions: 1, Turns: 1, Prompts: 1})
	}
}

func TestOurOwnModelCallsAreNoSessions(t *testing.T) {
	ours := strings.Replace(fixtureText("claude.jsonl"), `"run the tests"`, string(must(json.Marshal(prompts.Signature+" Reflect."))), 1)
	same(t, read(t, jobstest.New(t), temporary(t, "ours.jsonl", ours)), domain.Ingested{})
}

func TestOlderAndNewerCodexRollouts(t *testing.T) {
	for name, rollout := range map[string]string{
		"bare items": `{"id":"old","timestamp":"2025-08-01T09:00:00Z","instructions":null}
			{"record_type":"state"}
			{"type":"message","role":"user","content":[{"type":"input_text","text":"<environment_context><cwd>/src/app</cwd></environment_context>"}]}
			{"type":"message","role":"user","content":[{"type":"input_text","text":"hello"}]}
			{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Hi."}]}`,
		"paginated": `{"timestamp":"2026-07-01T09:00:00Z","type":"session_meta","payload":{"id":"new","cwd":"/src/app"}}
			{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"type":"text","text":"hello"}]}}}
			{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"AgentMessage","content":[{"type":"Text","text":"Hi."}]}}}`,
	} {
		w := jobstest.New(t)
		read(t, w, temporary(t, name, rollout))
		same(t, outline(t, w), "\ncodex in /src/app\n  me: \"hello\" → \"Hi.\"")
	}
}

func TestThothIsReadWhileLiveAndVerdictsChangeInPlace(t *testing.T) {
	w, file := jobstest.New(t), filepath.Join(t.TempDir(), "bridge.db")
	db := must(sql.Open("sqlite", file))
	must(db.Exec(`PRAGMA journal_mode = wal;
		CREATE TABLE episodes (id INTEGER PRIMARY KEY, thread_key, sender_peer, channel_id, user_text, apex_summary, created_at, embedding, outdated);
		INSERT INTO episodes VALUES (1, 'C1:1.5', 'u12', 'C1', 'deploy', 'Deployed.', 1772442000000, x'00', 0),
			(2, 'D1:2.5', 'bo', 'D1', 'which host?', 'The old one.', 1772442000000, NULL, 1)`))
	const before = "\nthoth\n  u12: \"deploy\" → \"Deployed.\"%s\nthoth private\n  bo: \"which host?\" → \"The old one.\" outdated:bo"
	read(t, w, file)
	same(t, outline(t, w), fmt.Sprintf(before, ""))

	must(db.Exec(`ALTER TABLE episodes ADD verified_status; ALTER TABLE episodes ADD verified_by; ALTER TABLE episodes ADD verified_at;
		UPDATE episodes SET verified_status = 'success', verified_by = 'bo', verified_at = 1772443000000 WHERE id = 1`))
	read(t, w, file)
	same(t, outline(t, w), fmt.Sprintf(before, " success:bo"))

	must(db.Exec(`UPDATE episodes SET verified_status = 'failure', verified_by = 'u12' WHERE id = 1`))
	same(t, db.Close(), nil)
	read(t, w, file)
	same(t, outline(t, w), fmt.Sprintf(before, " failure:u12"))
	same(t, len(must(os.ReadDir(filepath.Dir(file)))), 1)
}
