package cluster

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/debrief-dev/debrief/internal/domain"
)

// Repository returns a name that is the same for a project's worktrees and for different people's checkouts of it.
func Repository(project string) string {
	folders := pathParts(strings.ToLower(project))
	if len(folders) == 0 {
		return ""
	}
	name := folders[len(folders)-1]
	if i := slices.IndexFunc(folders, func(folder string) bool { return strings.HasSuffix(folder, "worktrees") }); i > 0 {
		switch beside := strings.Trim(strings.TrimSuffix(folders[i], "worktrees"), ".-_"); {
		case beside != "": // NAME-worktrees/BRANCH
			name = beside
		case folders[i-1] == ".claude" && i > 1: // NAME/.claude/worktrees/BRANCH
			name = folders[i-2]
		case folders[i-1] != ".codex": // NAME/.worktrees/BRANCH, but .codex/worktrees/ID/NAME
			name = folders[i-1]
		}
	}
	return strings.TrimSuffix(name, ".git")
}

func pathParts(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
}

// FileNames names a few of the files that the steps touched, by the ends of their paths, as a line of hashes.
func FileNames(steps []domain.Step) string {
	const most, depth = 6, 3
	var names []string
	for _, step := range steps {
		if len(names) == most || strings.ContainsAny(step.Input, " *\n") || strings.Contains(step.Input, "://") {
			continue
		}
		if parts := pathParts(step.Input); len(parts) >= depth && !strings.HasPrefix(parts[len(parts)-depth], ".") {
			names = domain.Set(names, []string{hashName(strings.Join(parts[len(parts)-depth:], "/"))})
		}
	}
	return strings.Join(names, " ")
}

// repositoriesOf maps each project to its repository. A checkout under another
// name is known by its files: most of them are also touched in a busier one.
func repositoriesOf(asks []Ask) map[string]string {
	const fewestShared = 3
	repositories, files := map[string]string{}, map[string]map[string]bool{}
	for _, ask := range asks {
		name, known := repositories[ask.Project]
		if !known {
			name = Repository(ask.Project)
			repositories[ask.Project] = name
		}
		for file := range strings.FieldsSeq(ask.Files) {
			if files[name] == nil {
				files[name] = map[string]bool{}
			}
			files[name][file] = true
		}
	}
	busiestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(len(files[b]), len(files[a])), cmp.Compare(a, b)) }
	owners, sameAs := map[string]string{}, map[string]string{}
	for _, name := range slices.SortedFunc(maps.Keys(files), busiestFirst) {
		shared := map[string]int{}
		for file := range files[name] {
			if owner, owned := owners[file]; owned {
				shared[owner]++
			} else {
				owners[file] = name
			}
		}
		for owner, n := range shared {
			if n >= fewestShared && 2*n > len(files[name]) {
				sameAs[name] = cmp.Or(sameAs[owner], owner)
			}
		}
	}
	for project, name := range repositories {
		repositories[project] = cmp.Or(sameAs[name], name)
	}
	return repositories
}
