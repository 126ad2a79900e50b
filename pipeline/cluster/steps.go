package cluster

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/words"
)

// StepKinds names what the steps did, such as "git tag", as a line of hashes.
// It leaves out looking around, editing, testing and committing, which most jobs have in common.
func StepKinds(steps []domain.Step) string {
	const most = 12
	var kinds []string
	for _, step := range steps {
		for _, kind := range kindsOf(step) {
			if name := hashName(kind); len(kinds) < most && !slices.Contains(kinds, name) {
				kinds = append(kinds, name)
			}
		}
	}
	return strings.Join(domain.Set(kinds), " ")
}

func hashName(text string) string { return strconv.FormatUint(uint64(hash(text)), 36) }

// usualSteps returns the kinds of step that followed a wording at least half of the time.
func usualSteps(asks []Ask, w []int) vector {
	counts := map[string]int{}
	for _, i := range w {
		for kind := range strings.FieldsSeq(asks[i].Steps) {
			counts[kind]++
		}
	}
	var usual []entry
	for kind, n := range counts {
		if 2*n >= len(w) {
			usual = append(usual, feature(bySteps, kind, false))
		}
	}
	return tidy(usual)
}

func kindsOf(step domain.Step) []string {
	tool := strings.ToLower(step.Tool)
	switch {
	case !step.OK || isRoutine(tool):
		return nil
	case !isShell(tool):
		return []string{tool}
	}
	line, _, _ := strings.Cut(step.Input, "\n")
	var kinds []string
	for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '&' || r == ';' }) {
		if kind := commandKind(command); kind != "" {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// commandKind returns a command's program, with the subcommands or the script that it runs.
func commandKind(command string) string {
	const depth = 3
	var names []string
	for field := range strings.FieldsSeq(command) {
		name := path.Base(field)
		if len(names) == 0 && strings.Contains(field, "=") {
			continue
		}
		if first, _, _ := strings.Cut(name, ":"); isRoutine(first) {
			return ""
		}
		plain := strings.Trim(field, "abcdefghijklmnopqrstuvwxyz-_:") == ""
		script := len(names) == 0 || isScript(path.Ext(name))
		if len(names) == depth || name[0] < 'a' || field[0] == '-' || (!plain && !script) {
			break
		}
		if names = append(names, name); len(names) == 2 && names[0] == "git" {
			break
		}
	}
	return strings.Join(names, " ")
}

var (
	isShell   = words.Set(`bash sh shell shell_command exec exec_command local_shell terminal run_command powershell`)
	isScript  = words.Set(`.sh .py .js .ts .rb`)
	isRoutine = words.Set(`read grep glob ls read_file view_image websearch webfetch
		edit multiedit write apply_patch notebookedit edit_file write_file
		todowrite update_plan task agent taskcreate taskupdate tasklist taskoutput
		toolsearch askuserquestion enterplanmode exitplanmode write_stdin skill
		cd pwd cat head tail sed awk rg find wc echo sort nl true sleep which mkdir rm cp mv for do done status diff log show add commit push
		test pytest jest vitest build vet lint fmt gofmt format typecheck tsc check`)
)
