package domain

import "strings"

// NoteKind says where a note came from.
type NoteKind string

// The kinds of note. The last two wait for a person, as proposals.
const (
	Remembered  NoteKind = "remembered"
	Lesson      NoteKind = "lesson"
	Approved    NoteKind = "approved"
	Unconfirmed NoteKind = "unconfirmed"
	Persona     NoteKind = "persona"
)

// Note is a line for MEMORY.md: a 🧠 reply, a lesson from a reflection, or an approved proposal.
type Note struct {
	ID      string   `db:"id" json:"id"`
	Session string   `db:"session" json:"-"`
	Kind    NoteKind `db:"kind" json:"kind"`
	Text    string   `db:"text" json:"text"`
	// User marked, said or approved it.
	User     string   `db:"person" json:"user"`
	Channel  string   `db:"channel" json:"channel,omitempty"`
	At       Time     `db:"at" json:"at"`
	Model    string   `db:"model" json:"model,omitempty"`
	Evidence []string `db:"-" json:"evidence"`

	ForgottenAt Time `db:"forgotten_at" json:"forgotten_at,omitzero"`
}

const notePrefix = "mem"

// NoteID is the same wherever the same words are found, so that forgetting them sticks.
func NoteID(kind NoteKind, text string) string {
	return NewID(notePrefix, string(kind), strings.Join(strings.Fields(text), " "))
}

// IsNoteID reports whether id names a note that is no proposal.
func IsNoteID(id string) bool { return strings.HasPrefix(id, notePrefix+"-") }
