package cluster

import (
	"slices"
	"strconv"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/words"
)

// StepKinds names what the steps did, such as "git commit", as a line of hashes.
// Looking around is left out, because every job does that.
func StepKinds(steps []domain.Step) string {
	const most = 12
	var kinds []string
	for _, step := range steps {
		for _, kind := range kindsOf(step) {
			if name := strconv.FormatUint(uint64(hash('s', kind)), 36); len(kinds) < most && !slices.Contains(kinds, name) {
				kinds = append(kinds, name)
			}
		}
	}
	return strings.Join(domain.Set(kinds), " ")
}

func kindsOf(step domain.Step) []string {
	tool := strings.ToLower(step.Tool)
	switch {
	case isLooking(tool):
		return nil
	case isEditing(tool):
		return []string{"edit"}
	case !isShell(tool):
		return []string{tool}
	}
	line, _, _ := strings.Cut(step.Input, "\n")
	var kinds []string
	for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '&' || r == ';' || r == '|' }) {
		if kind := program(command); kind != "" {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// program returns a command's program and subcommand.
func program(command string) string {
	fields := strings.Fields(command)
	for len(fields) > 0 && strings.Contains(fields[0], "=") {
		fields = fields[1:]
	}
	if len(fields) == 0 {
		return ""
	}
	name := fields[0][strings.LastIndexByte(fields[0], '/')+1:]
	if name == "" || name[0] < 'a' || isLooking(name) {
		return ""
	}
	if len(fields) > 1 && fields[1][0] != '-' && strings.Trim(fields[1], "abcdefghijklmnopqrstuvwxyz-") == "" {
		if isLooking(fields[1]) {
			return ""
		}
		return name + " " + fields[1]
	}
	return name
}

var (
	isShell   = words.Set(`bash sh shell shell_command exec exec_command local_shell terminal run_command powershell`)
	isEditing = words.Set(`edit multiedit write apply_patch notebookedit edit_file write_file`)
	isLooking = words.Set(`read grep glob ls read_file view_image todowrite update_plan task agent taskcreate taskupdate tasklist taskoutput
		toolsearch askuserquestion enterplanmode exitplanmode write_stdin skill
		cd pwd cat head tail sed awk rg find wc echo sort nl true sleep which status diff log show`)
)
