package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// All the conversations here are made up.

// job is something that people keep asking for. In its texts, {a} and {b} vary.
type job struct {
	asks  []string
	steps []string
}

var catalogue = []job{
	{[]string{"Add a migration for a {a} column on {b}", "We need a migration that adds {a} to the {b} table", "new migration: {b} gets a {a} column"},
		[]string{"make migration name={b}_{a}", "make sqlc", "make test-db"}},
	{[]string{"Cut a release of the {a} package", "Please release the {a} package", "time to tag and release {a}"},
		[]string{"./scripts/bump-version.sh {a}", "make release-check", "./scripts/publish.sh {a}"}},
	{[]string{"Deploy the {a} service to staging", "Can you push {a} out to staging?", "staging deploy for the {a} service please"},
		[]string{"just build-image {a}", "shipit deploy {a} --env staging", "shipit smoke {a} --env staging"}},
	{[]string{"Add a feature flag for {a} {b}", "Put the {a} {b} behind a feature flag", "create a flag so we can toggle {a}"},
		[]string{"flagctl create {a}-{b} --default off", "pnpm run flags:types", "pnpm run test:flags"}},
	{[]string{"Rotate the signing key for {a}", "The {a} signing key is due for rotation", "rotate {a}'s key"},
		[]string{"keyring issue {a} --overlap 24h", "./ops/reload-secrets.sh {a}", "keyring verify {a}"}},
	{[]string{"Update the translations for the {a} page", "Sync translation strings for {a}", "the {a} page needs its translations refreshed"},
		[]string{"pnpm run i18n:extract {a}", "lingo pull --page {a}", "pnpm run i18n:check"}},
	{[]string{"Add an API endpoint that lists {a} by {b}", "We need a new endpoint for {a} {b}", "expose {a} through a new API endpoint"},
		[]string{"make route name={a}", "make openapi", "make contract-test"}},
	{[]string{"Restore last night's backup of {a}", "Please restore the {a} backup into scratch", "bring back {a} from the nightly backup"},
		[]string{"vaultbak fetch {a} --latest", "./ops/restore.sh {a} --into scratch", "vaultbak verify {a}"}},
	{[]string{"Onboard {a} as a new tenant", "Set up a tenant for {a}", "new tenant {a} signed, onboard them"},
		[]string{"tenantctl create {a}", "tenantctl seed {a} --plan standard", "tenantctl health {a}"}},
	{[]string{"Refresh the snapshots for the {a} component", "The {a} snapshots are stale, update them", "regenerate visual snapshots of {a}"},
		[]string{"pnpm run storybook:build", "pnpm run snap:update {a}", "pnpm run snap:verify"}},
	{[]string{"Backfill the {a} metric since the {b} change", "Run a backfill for {a}", "the {a} metric has a gap, backfill it"},
		[]string{"pipectl pause {a}", "pipectl backfill {a} --days 30", "pipectl audit {a}"}},
	{[]string{"Write the weekly {a} usage report", "Generate this week's usage report for {a}", "weekly usage numbers for {a}, as a report"},
		[]string{"./reports/export.sh {a} --week", "make report-pdf", "./reports/lint.sh"}},
}

var (
	nouns = strings.Fields(`invoice basket coupon courier ledger avatar banner catalog checkout comment contact currency district
		voucher gallery harbor journal locale margin notice parcel payout quota rating receipt region review route sample season segment
		shelf signup slot stock supplier survey tariff ticket timeline topic upload vendor wallet warranty widget wishlist zone`)
	verbs = strings.Fields(`explain rename simplify document profile inline split sort cache validate remove compare measure
		reorder translate debug shorten trace count draw`)
	parts = strings.Fields(`parser handler query layout helper tooltip worker mapper filter formatter reducer scheduler
		serializer importer badge dialog index listener policy template`)
	asides = []string{"", "", "before the demo", "without touching the tests", "since it confuses people", "for the audit", "if that is quick", "in the old module"}
)

type step struct {
	Tool   string `json:"tool"`
	Input  string `json:"input"`
	OK     bool   `json:"ok"`
	Output string `json:"output,omitempty"`
}

type event struct {
	Type    string    `json:"type"`
	Session string    `json:"session"`
	ID      string    `json:"id,omitempty"`
	Turn    string    `json:"turn,omitempty"`
	At      time.Time `json:"at"`
	User    string    `json:"user"`
	Prompt  string    `json:"prompt,omitempty"`
	Reply   string    `json:"reply,omitempty"`
	Steps   []step    `json:"steps,omitempty"`
	Skills  []string  `json:"skills,omitempty"`
	Emoji   string    `json:"emoji,omitempty"`
}

// world makes up turns from a seed.
type world struct {
	*rand.Rand
	out bytes.Buffer
}

func newWorld(seed int) *world { return &world{Rand: rand.New(rand.NewPCG(uint64(seed), 1))} }

func (w *world) pick(from []string) string { return from[w.IntN(len(from))] }

func (w *world) chance(p float64) bool { return w.Float64() < p }

// doing returns a turn that does a job, with some looking around and now and then a step left out.
func (w *world) doing(j job) event {
	fill := strings.NewReplacer("{a}", w.pick(nouns), "{b}", w.pick(nouns)).Replace
	turn := event{Prompt: fill(w.pick(j.asks)), Reply: fill("That is done for {a}, and its checks pass.")}
	for _, command := range j.steps {
		if w.chance(0.4) {
			turn.Steps = append(turn.Steps, step{Tool: "Read", Input: "src/" + w.pick(nouns) + ".go", OK: true})
		}
		if w.chance(0.95) {
			turn.Steps = append(turn.Steps, step{Tool: "Bash", Input: fill(command), OK: true})
		}
	}
	return turn
}

// oneOff returns a turn that is asked for once, though its words and its steps are common.
func (w *world) oneOff() event {
	noun, part := w.pick(nouns), w.pick(parts)
	file := fmt.Sprintf("src/%s/%s.go", noun, part)
	return event{
		Prompt: strings.TrimSpace(fmt.Sprintf("%s the %s %s %s %s", w.pick(verbs), w.pick(nouns), noun, part, w.pick(asides))),
		Reply:  fmt.Sprintf("I changed the %s in %s.", part, file),
		Steps:  []step{{Tool: "Read", Input: file, OK: true}, {Tool: "Edit", Input: file, OK: true}, {Tool: "Bash", Input: "go test ./...", OK: true}},
	}
}

// say writes a turn and returns it with its ids.
func (w *world) say(turn event, session string, n int, at time.Time) event {
	turn.Type, turn.Session, turn.ID, turn.At, turn.User = "turn", session, fmt.Sprint("t", n), at, fmt.Sprint("u", 1+w.IntN(3))
	w.write(turn)
	return turn
}

func (w *world) react(turn event, user, emoji string, at time.Time) {
	w.write(event{Type: "reaction", Session: turn.Session, Turn: turn.ID, At: at, User: user, Emoji: emoji})
}

func (w *world) write(e event) {
	_ = json.NewEncoder(&w.out).Encode(e) // A buffer takes all of a plain struct.
}

// take returns the events written since the last call.
func (w *world) take() []byte {
	defer w.out.Reset()
	return bytes.Clone(w.out.Bytes())
}
