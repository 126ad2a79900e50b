package reflection

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/prompts"
	"github.com/debrief-dev/debrief/schemas"
)

// mostChoices keeps a schema within providers' limits on enums.
const mostChoices = 50

// narrowSchema returns the reflection's schema with only what is true of a
// session left to choose, because a small model invents unless a server stops
// it. strict also leaves no room for a quote, a time or a skill. It holds no conversation text.
func narrowSchema(turns []domain.Turn, strict bool) json.RawMessage {
	general := schemas.For[schemas.Reflection]().JSON()
	var schema jsonschema.Schema
	if json.Unmarshal(general, &schema) != nil {
		return general
	}
	all, verified := labels(turns, func(domain.Turn) bool { return true }), labels(turns, domain.Turn.Verified)
	for field := schema.Properties.Oldest(); field != nil; field = field.Next() {
		if claim := field.Value.Items; claim != nil && claim.Properties != nil {
			if claim.Properties.Value("turns").Items.Enum = all; strict {
				claim.Properties.Value("quote").Enum = []any{""}
			}
		}
	}
	schema.Properties.Value("skill_turns").Items.Enum = verified
	if strict || !slices.ContainsFunc(turns, domain.Turn.Verified) {
		schema.Properties.Value("should_skill").Enum = []any{false}
	}
	if strict {
		schema.Properties.Value("next_check_at").Enum = []any{""}
	}
	narrow, err := json.Marshal(&schema)
	if err != nil {
		return general
	}
	return narrow
}

// labels returns the names of the turns that qualify, or nil if there are too many to list.
func labels(turns []domain.Turn, qualifies func(domain.Turn) bool) (names []any) {
	for i, turn := range turns {
		if qualifies(turn) {
			names = append(names, prompts.Label(turn, i))
		}
	}
	if len(names) > mostChoices {
		return nil
	}
	return names
}

// tightening is a model whose second try is held to the strict schema.
type tightening struct {
	domain.Model
	turns []domain.Turn
	asked bool
}

// Ask implements domain.Model.
func (t *tightening) Ask(ctx context.Context, request domain.Request) (json.RawMessage, error) {
	if t.asked {
		request.Schema = narrowSchema(t.turns, true)
	}
	t.asked = true
	return t.Model.Ask(ctx, request)
}
