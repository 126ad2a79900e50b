package skill

import "github.com/debrief-dev/debrief/internal/words"

// Tools, by the names that the common agents give them.
var (
	isShellTool = words.Set(`bash sh shell exec exec_command shell_command local_shell run_command run_shell_command run_terminal_cmd terminal powershell`)
	isEditTool  = words.Set(`edit multiedit write notebookedit apply_patch edit_file write_file create_file str_replace_editor`)
	// isLookTool is true of those that read, search, or keep the agent's own books.
	isLookTool = words.Set(`read read_file view view_image grep glob ls list_dir list_files find search search_files toolsearch lsp
		websearch web_search webfetch web_fetch task agent skill slashcommand todowrite todoread update_plan write_stdin
		taskcreate taskupdate tasklist taskget taskoutput taskstop bashoutput killshell killbash
		askuserquestion enterplanmode exitplanmode sendmessage spawn_agent wait wait_agent close_agent`)
)

// Programs that every coding agent knows.
var (
	// isLooker is true of those that change nothing.
	isLooker = words.Set(`ls cat head tail less more grep egrep rg ag find fd tree wc echo printf pwd which type file stat du df sort uniq cut tr
		awk sed jq diff nl xxd od date whoami env printenv ps lsof sleep true false test [ cd export set read realpath dirname basename`)
	isGitLook = words.Set(`status diff log show blame branch remote rev-parse rev-list ls-files ls-tree ls-remote cat-file grep describe
		shortlog reflog merge-base check-ignore for-each-ref show-ref config`)
	takesBranch = words.Set(`push pull fetch checkout switch merge rebase`)
	isWrapper   = words.Set(`sudo env nice nohup command rtk`)
	// isGeneralProgram is true of those that do the same in every project, unless their arguments say otherwise.
	isGeneralProgram = words.Set(withVerbs + interpreters + `gofmt pytest ruff mypy black tsc eslint prettier jest vitest golangci-lint
		curl wget mkdir rm rmdir cp mv touch chmod ln tar open kill tee xargs`)
	hasOwnVerbs = words.Set(withVerbs)
	// isNamedWithNext is true of a program that means little without its verb, script or target.
	isNamedWithNext = words.Set(withVerbs + interpreters + `make just mise task rake nox tox turbo nx helm terraform source`)
	// isVerbGroup is true of a verb that needs one more word still.
	isVerbGroup = words.Set(`run exec compose mod tool pr issue api repo workflow stash system manage.py`)
)

const (
	withVerbs    = "git gh go cargo npm pip pip3 docker kubectl dotnet mvn gradle "
	interpreters = "npx pnpm yarn bun bunx node deno python python3 uv poetry bundle ruby bash sh "
)

// The words of commands.
var (
	// isGeneralWord is true of an argument that says nothing about a project.
	isGeneralWord = words.Set(`. ./... -- origin upstream main master HEAD test tests dev start src install build check fmt vet tidy pop && |`)
	isCheckWord   = words.Set(`test tests pytest jest vitest rspec lint eslint clippy vet check typecheck tsc mypy ruff verify validate
		smoke health healthz healthcheck status ci e2e tox nox`)
	isTidyWord   = words.Set(`fmt gofmt format prettier tidy install source`)
	isLookUpWord = words.Set(`get list ls search view diff checks status describe logs`)
	isDrastic    = words.Set(`rm kill pkill reset clean restore --force --no-verify`)
	isSourceType = words.Set(`.go .py .js .jsx .ts .tsx .rs .java .kt .rb .c .cc .cpp .h .cs .swift .php .ex .vue .css`)
	isBranchKind = words.Set(`origin feature feat fix bugfix hotfix release chore`)
	isRedirect   = words.Set(`< > >> <<<`)

	// isSwitch is true of a flag that takes no value.
	isSwitch = words.Set(`-v -q -u -x -A -y -- --verbose --quiet --force --dry-run --all --yes --draft --amend --paginate -race`)
	// isScopeFlag is true of a flag whose value may stand before the verb, as in kubectl -n shop get.
	isScopeFlag   = words.Set(`-n --namespace --context -C -f --file --filter -R --repo --profile --prefix`)
	isSubjectFlag = words.Set(subjectFlags)
	isProseFlag   = words.Set(subjectFlags + `--body --notes --description <<<`)
)

const subjectFlags = "-m -am -sm --message --title "

// The words of requests.
var (
	// isFiller is true of a word that goes with any request.
	isFiller = words.Set(`ok okay yes yeah yep sure great good cool thanks thank now again go ahead right alright hey hi need want
		like more few another many much get got time well`)
	// isForeignGrammar is true of German, Spanish, French, Portuguese and Italian words that are only grammar or politeness.
	isForeignGrammar = words.Set(`der die das den dem ein eine einen und für auf mit von zu bitte kannst ich
		el la los las un una de del en y para por favor que puedes le les une des du et pour sur dans peux tu
		um uma da em il gli di della che`)
	isDeterminer  = words.Set(`a an the this that these those my our your its their some`)
	isPreposition = words.Set(`about as at by for from in into of on onto with`)
	isQuestion    = words.Set(`what whats how who when where which why`)
	// isVerb is true of the words with which people usually start an order.
	isVerb = words.Set(`add address analyse analyze answer apply approve archive ask assign audit backfill backup book build bump calculate cancel
		change check choose clean clear click close commit compare compile configure connect convert copy create cut debug delete deploy
		disable document download draft drop edit email enable enter explain export fetch file find fix flush format generate go grant import
		install investigate invite launch lint list load log make merge migrate move notify offboard onboard open plan post prepare provision
		publish pull purge push raise rebase rebuild record redeploy refactor refresh refund regenerate reindex release remove rename renew
		reply report rerun reset resolve respond restart restore revert review revoke roll rollback rotate run scale schedule search seed
		select send set ship show sign start stop submit summarise summarize sync tag test translate triage update upgrade upload verify visit wait write`)
)
