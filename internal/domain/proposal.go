package domain

// ProposalKind says what a proposal would change.
type ProposalKind string

// The kinds of proposal. A preference is Tier 1 and a rule is Tier 2.
const (
	KindSkill      ProposalKind = "skill"
	KindPreference ProposalKind = "preference"
	KindRule       ProposalKind = "rule"
	KindPersona    ProposalKind = "persona"
	KindNote       ProposalKind = "note"
)

// ProposalState says what a person has decided.
type ProposalState string

// The states of a proposal.
const (
	Proposed ProposalState = "proposed"
	Active   ProposalState = "active"
	Rejected ProposalState = "rejected"
)

// Proposal is a change to the agent that awaits a person, or the record of their decision.
type Proposal struct {
	ID    string        `db:"id" json:"id"`
	Kind  ProposalKind  `db:"kind" json:"kind"`
	State ProposalState `db:"state" json:"state"`
	Title string        `db:"title" json:"title"`
	// Text is the very words to be approved: a line, or a whole SKILL.md.
	Text string `db:"text" json:"text"`
	// Why tells the reviewer what they should know, in a sentence or two.
	Why string `db:"why" json:"why,omitempty"`
	// Name is a skill's name. Commands take it in place of the id.
	Name string `db:"name" json:"name,omitempty"`
	// Subject is what the proposal arose from: a pattern, a miss group or another proposal.
	Subject string `db:"subject" json:"subject,omitempty"`
	// Maker names the job that made it, and that withdraws it when its evidence goes.
	Maker string `db:"maker" json:"-"`
	// User and Job narrow a preference. Empty means any.
	User    string `db:"person" json:"user,omitempty"`
	Job     string `db:"job" json:"job,omitempty"`
	Project string `db:"project" json:"project,omitempty"`
	// Private text goes to no shared file, report or outside service.
	Private bool `db:"private" json:"private,omitempty"`
	// Weight orders the inbox: how often the need has shown itself.
	Weight int `db:"weight" json:"weight"`
	// Model wrote Text; "none" means that it was extracted.
	Model string `db:"model" json:"model,omitempty"`
	// Edited means that a person worded Text, so no job rewrites it.
	Edited bool `db:"edited" json:"edited,omitempty"`
	// PullRequest is the address of the open pull request that decides it.
	PullRequest string `db:"pull_request" json:"pull_request,omitempty"`

	CreatedAt   Time   `db:"created_at" json:"created_at"`
	DecidedAt   Time   `db:"decided_at" json:"decided_at,omitzero"`
	DecidedBy   string `db:"decided_by" json:"decided_by,omitempty"`
	DecidedVia  Via    `db:"decided_via" json:"decided_via,omitempty"`
	ForgottenAt Time   `db:"forgotten_at" json:"forgotten_at,omitzero"`

	Evidence []string `db:"-" json:"evidence"`
	// Draft is set for a skill.
	Draft *Draft `db:"-" json:"draft,omitempty"`
}

// Live reports whether the proposal is in force.
func (p Proposal) Live() bool { return p.State == Active && p.ForgottenAt == 0 }

// Via is the way in which a decision arrived.
type Via string

// The ways to decide.
const (
	ViaCommand      Via = "command"
	ViaHTTP         Via = "http"
	ViaConversation Via = "conversation"
	ViaCard         Via = "card"
	ViaPullRequest  Via = "pull request"
	// ViaSharing sets aside a project's proposal that is put to the user for all projects instead.
	ViaSharing Via = "sharing"
)
