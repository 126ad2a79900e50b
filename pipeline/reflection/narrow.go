package reflection

import (
	"encoding/json"

	"github.com/invopop/jsonschema"

	"github.com/debrief-dev/debrief/internal/domain"
	"github.com/debrief-dev/debrief/prompts"
	"github.com/debrief-dev/debrief/schemas"
)

// mostChoices keeps a schema within providers' limits on enums.
const mostChoices = 50

// narrowSchema returns the reflection's schema with a session's turns as the only
// choices for a citation. Small models cite turns that do not exist unless a server stops them.
func narrowSchema(turns []domain.Turn) json.RawMessage {
	general := schemas.For[schemas.Reflection]().JSON()
	var schema jsonschema.Schema
	if len(turns) > mostChoices || json.Unmarshal(general, &schema) != nil {
		return general
	}
	labels := make([]any, len(turns))
	for i := range turns {
		labels[i] = prompts.Label(turns[i], i)
	}
	for field := schema.Properties.Oldest(); field != nil; field = field.Next() {
		switch item := field.Value.Items; {
		case item == nil:
		case item.Properties == nil:
			item.Enum = labels
		default:
			item.Properties.Value("turns").Items.Enum = labels
		}
	}
	narrow, err := json.Marshal(&schema)
	if err != nil {
		return general
	}
	return narrow
}
