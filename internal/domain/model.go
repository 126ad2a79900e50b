package domain

import (
	"context"
	"encoding/json"
	"errors"
)

// NoModel labels what was extracted without a model.
const NoModel = "none"

// Model answers one request with JSON. A nil Model means --model none.
type Model interface {
	Ask(ctx context.Context, request Request) (json.RawMessage, error)
}

// Request is one question for a model.
type Request struct {
	// Purpose names the kind of call in the record of spend.
	Purpose string
	// Session, if set, is charged against the cap for one session.
	Session   string
	System    string
	Prompt    string
	Schema    json.RawMessage
	MaxTokens int
}

// ErrDeferred is wrapped by a model's error when a cap or a provider's usage
// limit stopped the call. The work waits; it has not failed.
var ErrDeferred = errors.New("deferred")

// ErrNotFound is wrapped by errors about an id that names nothing.
var ErrNotFound = errors.New("not found")
