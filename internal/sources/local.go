package sources

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/internal/textfile"
)

// agentHome returns an agent's folder: the one that its variable names, or else its usual one.
func agentHome(variable, usual string) string {
	home, _ := os.UserHomeDir() // With no home, the folder is simply not found.
	return cmp.Or(os.Getenv(variable), filepath.Join(cmp.Or(home, os.DevNull), usual))
}

// ClaudeHome is Claude Code's folder.
func ClaudeHome() string { return agentHome("CLAUDE_CONFIG_DIR", ".claude") }

// CodexHome returns the folder of Codex's settings and sessions.
func CodexHome() string { return agentHome("CODEX_HOME", ".codex") }

// Local returns the Claude Code and Codex sessions on this machine, of every project.
func Local() (inputs []Input, problems []string) {
	codex := CodexHome()
	for _, folder := range []string{filepath.Join(ClaudeHome(), "projects"), filepath.Join(codex, "sessions"), filepath.Join(codex, "archived_sessions")} {
		found, more, _ := Find(folder) // Most people have only one of the agents.
		inputs, problems = append(inputs, found...), append(problems, more...)
	}
	return slices.DeleteFunc(inputs, func(input Input) bool { return !strings.Contains(filepath.Base(input.Path), ".jsonl") }), problems
}

// Worktrees returns the working folders of the repository that holds dir, the main one first, or else just dir.
func Worktrees(ctx context.Context, dir string) []string {
	listing, _ := exec.CommandContext(ctx, "git", "-C", dir, "worktree", "list", "--porcelain").Output() // Empty outside a repository.
	var folders []string
	for line := range strings.Lines(string(listing)) {
		if folder, ok := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "worktree "); ok {
			folders = append(folders, filepath.Clean(folder))
		}
	}
	if len(folders) == 0 {
		return []string{dir}
	}
	return folders
}

// Within reports whether a folder is one of the roots or below one, however either is linked.
func Within(folder string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return below(folder, root) || below(unlinked(folder), unlinked(root)) })
}

func below(folder, root string) bool {
	relative, err := filepath.Rel(root, folder)
	return err == nil && filepath.IsLocal(relative)
}

func unlinked(folder string) string {
	target, _ := filepath.EvalSymlinks(folder) // A folder that is gone keeps its name.
	return cmp.Or(target, folder)
}

// Projects lists the folders that have Claude Code or Codex sessions and still
// exist, sorted. A repository stands for its subfolders and worktrees.
func Projects(ctx context.Context) ([]string, error) {
	var folders []string
	reader := Reader{Emit: func(Batch) error { return nil }, Wants: func(project string) bool {
		folders = append(folders, project)
		return false
	}}
	inputs, _ := Local()
	for _, input := range inputs {
		if _, _ = reader.Read(ctx, input, domain.Cursor{}); ctx.Err() != nil { // A run reports the files that cannot be read.
			return nil, ctx.Err()
		}
	}
	var projects []string
	for _, folder := range domain.Set(folders) {
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			projects = append(projects, Worktrees(ctx, folder)[0])
		}
	}
	return domain.Set(projects), nil
}

// ClaudeCleanup says that Claude Code is set to delete old transcripts. It is
// empty if Claude Code is not in use, or keeps them for a year or more.
func ClaudeCleanup() string {
	if _, err := os.Stat(filepath.Join(ClaudeHome(), "projects")); err != nil {
		return ""
	}
	settings := struct {
		Days float64 `json:"cleanupPeriodDays"`
	}{Days: 30}
	file := filepath.Join(ClaudeHome(), "settings.json")
	if data, err := textfile.Read(file); err == nil {
		_ = decode(data, &settings) // Settings that do not parse leave Claude Code at its default.
	}
	if settings.Days >= 365 {
		return ""
	}
	return fmt.Sprintf(`Claude Code deletes transcripts after %g days. debrief keeps what it has read, so run it regularly, `+
		`or raise "cleanupPeriodDays" in %s.`, settings.Days, file)
}
