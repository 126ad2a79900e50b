package miss

import (
	"testing"

	"github.com/debrief-dev/debrief/internal/domain"
)

func failing(input, output string) domain.Step {
	return domain.Step{Tool: "Bash", Input: input, Output: output}
}

func working(input string) domain.Step { return domain.Step{Tool: "Bash", Input: input, OK: true} }

var edit = domain.Step{Tool: "Edit", Input: "src/app.js", OK: true}

func TestToolErrorsBecomeNotes(t *testing.T) {
	for note, steps := range map[string][]domain.Step{
		"Use `python3` in place of `python`, as in `python3 seed.py`, or it fails with `command not found: python`.": {
			failing("cd app && python seed.py 2>&1 | tail -5", "Exit code 127\n(eval):1: command not found: python"),
			working("which python3"), working("cd app && python3 seed.py 2>&1 | tail -5")},
		"Use `npm run test:unit`, not `npm run test`, which fails here with `Missing script: \"test\"`.": {
			{Tool: "exec_command", Input: "npm run test", Output: "Process exited with code 1\nOutput:\nnpm error Missing script: \"test\""},
			{Tool: "exec_command", Input: "npm run test:unit", OK: true}},
		"Use `yarn` in place of `npm`, as in `yarn install`, or it fails with `Dieses Projekt verwendet Yarn`.": {
			failing("npm install", "Dieses Projekt verwendet Yarn"), working("yarn install")},
		"Use `make sqlc && make test-db`, not `make test-db`, which fails here with `the queries are out of date: run make sqlc`.": {
			failing("make test-db", "the queries are out of date: run make sqlc"), working("git status"), working("make sqlc"), working("make test-db")},
		"Use `cd web && npm test`, not `npm test`, which fails here with `enoent Could not read package.json`.": {
			failing("npm test", "npm error enoent Could not read package.json"), working("cd web && npm test")},
		"Use `git commit`, not `Skill commit`, which fails here with `Unknown skill: commit`.": {
			{Tool: "Skill", Input: "commit", Output: "<tool_use_error>Unknown skill: commit</tool_use_error>"},
			working("git add . && git commit -m \"$(cat <<'EOF'\nAdd it\nEOF\n)\"")},
		"Run `bun` directly, as in `bun run test`; through `wrap` it fails with `unrecognized subcommand 'bun'`.": {
			failing("wrap bun run test", "error: unrecognized subcommand 'bun'\n\nUsage: wrap <COMMAND>"), working("bun run test")},
		"`gh pr diff` takes no `--stat` here; use `--name-only`.": {failing("gh pr diff 88 --stat", "unknown flag: --stat"), working("gh pr diff 88 --name-only")},
		"`git show` takes no `--no-stat` here; leave it out.":     {failing("git show 8312232 --no-stat", "fatal: unrecognized argument: --no-stat"), working("git show 8312232")},
		"There is no `ci.yml` here; the file is `ci.yaml`.": {
			{Tool: "Read", Input: "ci.yml", Output: "File does not exist."}, {Tool: "Read", Input: "ci.yaml", OK: true}},
		"Calls like `cat -A` keep failing here with `cat: illegal option -- A`.": {
			failing("sed -n 3p a.txt | cat -A", "cat: illegal option -- A\nusage: cat [-belnstuv] [file ...]")},
	} {
		if got := Proposals(groupsOf(repeat(5, domain.Turn{Steps: steps})...), 3); len(got) != 1 || got[0].Text != note || got[0].Kind != domain.KindNote {
			t.Errorf("want the note %q, got %+v", note, got)
		}
	}
}

func TestNoiseIsNoMissHoweverOftenItRecurs(t *testing.T) {
	for name, steps := range map[string][]domain.Step{
		"a failing Go test":   {failing("go test ./...", "--- FAIL: TestX\n    x_test.go:9: permission denied\nFAIL"), edit, working("go test ./...")},
		"a failing pytest":    {failing("pytest", "E   AssertionError\n1 failed, 3 passed"), working("pytest -k other")},
		"a test's own output": {failing("./ci", "unknown option: colour\n2 tests failed, 7 passed")},
		"lint and its fixer":  {failing("npm run lint", "Code style issues found"), working("npm run lint -- --fix")},
		"a compile error":     {failing("cargo run", "error[E0308]: mismatched types\n --> src/main.rs:4:5")},
		"a check of any kind": {failing("mise run check", "ERROR task failed"), edit, working("mise run check")},
		"a bare exit code":    {failing("grep -q x a.txt", "Exit code 1"), working("grep -q y a.txt")},
		"a merge conflict":    {failing("git merge main", "CONFLICT (content): Merge conflict in a.txt\nAutomatic merge failed")},
		"a sibling call":      {failing("ls", "<tool_use_error>Sibling tool call errored</tool_use_error>")},
		"an unread file":      {{Tool: "Edit", Input: "a.go", Output: "File has not been read yet. Read it first before writing to it."}},
		"any editor's gripe":  {{Tool: "str_replace_editor", Input: "a.go", Output: "Error: no replacement was performed"}},
		"a declined plan":     {{Tool: "ExitPlanMode", Refused: true}},
	} {
		if got := groupsOf(repeat(20, domain.Turn{Steps: steps})...); len(got) > 0 {
			t.Errorf("%s became the miss %q", name, got[0].Title)
		}
	}
}

func TestAnErrorMustRecurAcrossSessions(t *testing.T) {
	notFound := domain.Turn{Steps: []domain.Step{failing("jq . a.json", "bash: line 1: jq: command not found")}}
	missing := domain.Turn{Steps: []domain.Step{{Tool: "Read", Input: "/home/a/notes.md", Output: "File does not exist."}}}
	for name, c := range map[string]struct {
		sessions [][]domain.Turn
		groups   int
	}{
		"three times in one session": {[][]domain.Turn{{notFound, notFound, notFound}}, 0},
		"in two shells' words":       {[][]domain.Turn{{notFound}, {{Steps: []domain.Step{failing("jq -r .x", "zsh:1: command not found: jq")}}}}, 1},
		"two different programs":     {[][]domain.Turn{{notFound}, {{Steps: []domain.Step{failing("yq .", "bash: yq: command not found")}}}}, 0},
		"a file now and then":        {repeat(4, missing), 0},
		"a file that is expected":    {repeat(5, missing), 1},
	} {
		if got := groupsOf(c.sessions...); len(got) != c.groups {
			t.Errorf("%s: got %d groups, want %d", name, len(got), c.groups)
		}
	}
}

func TestAChanceSuccessIsNoRemedy(t *testing.T) {
	try := func(next string) []domain.Turn {
		return []domain.Turn{{Steps: []domain.Step{failing("gh api pulls/1", "gh: Not Found (HTTP 404)"), working(next)}}}
	}
	if got := groupsOf(try("gh api pulls/2"), try("gh api issues/7"), try("gh api user")); len(got) != 1 || got[0].Worked != "" || Notable(got[0]) {
		t.Errorf("got %+v", got)
	}
}

func FuzzFailedSteps(f *testing.F) {
	f.Add("Bash", "cd a && git commit -m \"$(cat <<'EOF'\nx\nEOF\n)\" 2>&1 | \\\n tail", "sh: 1: git: not found", "git commit")
	f.Add("Read", "/", "File does not exist.", "")
	f.Fuzz(func(t *testing.T, tool, input, output, next string) {
		steps := []domain.Step{{Tool: tool, Input: input, Output: output}, {Tool: tool, Input: next, OK: true}, {Tool: tool, Input: input, Refused: true}}
		for _, g := range groupsOf(repeat(5, domain.Turn{Steps: steps})...) {
			if g.Title == "" || g.Count != 5 || len(Proposals([]domain.MissGroup{g}, 3)) > 1 {
				t.Errorf("got %+v", g)
			}
		}
	})
}
