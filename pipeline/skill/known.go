package skill

import "strings"

// What every coding agent knows already. Each list is words between spaces.
const (
	shellTools = " bash sh shell exec exec_command shell_command local_shell run_command run_shell_command run_terminal_cmd terminal powershell "
	editTools  = " edit multiedit write notebookedit apply_patch edit_file write_file create_file str_replace_editor "
	// lookTools read, search, or keep the agent's own books.
	lookTools = " read read_file view view_image grep glob ls list_dir list_files find search search_files toolsearch lsp" +
		" websearch web_search webfetch web_fetch task agent skill slashcommand todowrite todoread update_plan write_stdin" +
		" taskcreate taskupdate tasklist taskget taskoutput taskstop bashoutput killshell killbash" +
		" askuserquestion enterplanmode exitplanmode sendmessage spawn_agent wait wait_agent close_agent "

	// lookers are programs that change nothing.
	lookers = " ls cat head tail less more grep egrep rg ag find fd tree wc echo printf pwd which type file stat du df sort uniq cut tr" +
		" awk sed jq diff nl xxd od date whoami env printenv ps lsof sleep true false test [ cd export set source read realpath dirname basename "
	gitLooks = " status diff log show blame branch remote rev-parse rev-list ls-files ls-tree ls-remote cat-file grep describe" +
		" shortlog reflog merge-base check-ignore for-each-ref show-ref config "

	// generalPrograms do the same in every project, unless their arguments say otherwise.
	generalPrograms = " git gh go gofmt cargo npm npx pnpm yarn bun bunx node deno python python3 pip pip3 uv poetry pytest ruff mypy black" +
		" tsc eslint prettier jest vitest golangci-lint mvn gradle dotnet bundle ruby docker kubectl curl wget bash sh" +
		" mkdir rm rmdir cp mv touch chmod ln tar open kill tee xargs "
	// taskRunners take the name of a target that the project defines.
	taskRunners = " make just mise task rake nox tox turbo nx "
	// verbFirst programs are named together with the word that follows.
	verbFirst = taskRunners + "git gh go cargo npm npx pnpm yarn bun bunx node deno python python3 pip pip3 uv poetry" +
		" mvn gradle dotnet bundle ruby docker kubectl helm terraform bash sh "
	// verbGroups need one more word still.
	verbGroups = " run exec compose mod tool pr issue api repo workflow stash manage.py "
	// generalWords are arguments that say nothing about a project.
	generalWords = " . ./... -- origin upstream main master HEAD test tests src install build check fmt vet tidy pop pytest && | "

	sourceCode = " .go .py .js .jsx .ts .tsx .rs .java .kt .rb .c .cc .cpp .h .cs .swift .php .ex .vue .css "
	checkWords = " test tests pytest jest vitest rspec lint eslint clippy vet check typecheck tsc mypy ruff verify validate" +
		" smoke health healthz healthcheck status ci e2e "
	drastic = " rm kill pkill reset clean restore --force --no-verify "
	// switches are flags that take no value.
	switches   = " -v -q -u -x -A -y -- --verbose --quiet --force --dry-run --all --yes --draft --amend --paginate -race "
	proseFlags = " -m -am -sm --message --title --body --notes --description <<< "
)

func has(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}
