package cluster

import (
	"path"
	"slices"
	"strings"
)

// Repository returns a name that is the same for a project's worktrees and for different people's checkouts of it.
func Repository(project string) string {
	folders := strings.FieldsFunc(strings.ToLower(project), func(r rune) bool { return r == '/' || r == '\\' })
	if i := slices.IndexFunc(folders, func(name string) bool { return name == ".claude" || strings.HasSuffix(name, "worktrees") }); i > 0 {
		// Worktrees are kept inside the repository, or beside it in NAME-worktrees.
		if beside := strings.Trim(strings.TrimSuffix(folders[i], "worktrees"), ".-_"); beside != "" && beside != "claude" {
			return beside
		}
		folders = folders[:i]
	}
	if len(folders) == 0 {
		return ""
	}
	return strings.TrimSuffix(path.Base(folders[len(folders)-1]), ".git")
}
