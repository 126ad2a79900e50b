// Package schemas is debrief's public Go API: the types of events and model
// answers, the JSON schemas made from them, and the reactions table.
package schemas

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	validate "github.com/google/jsonschema-go/jsonschema"
	generate "github.com/invopop/jsonschema"
)

// Schema is the JSON schema of one Go type.
type Schema struct {
	document json.RawMessage
	compiled func() ([]*validate.Resolved, error)
}

var answerSchemas sync.Map // reflect.Type → *Schema

// For returns the schema of a model answer. It has closed objects, every field
// required and no references, which is the subset that all providers accept.
func For[T any]() *Schema {
	key := reflect.TypeFor[T]()
	if known, ok := answerSchemas.Load(key); ok {
		return known.(*Schema)
	}
	made := (&generate.Reflector{DoNotReference: true, Anonymous: true}).ReflectFromType(key)
	made.Version = ""
	known, _ := answerSchemas.LoadOrStore(key, newSchema(made))
	return known.(*Schema)
}

func newSchema(made *generate.Schema) *Schema {
	document, err := json.Marshal(made)
	if err != nil {
		panic(err) // Only a malformed struct tag can cause this.
	}
	return &Schema{document: document, compiled: sync.OnceValues(func() ([]*validate.Resolved, error) { return compile(document) })}
}

// compile splits a schema into its outline and one part for each field, because the validator stops at a first error.
func compile(document json.RawMessage) (compiled []*validate.Resolved, err error) {
	outline := new(validate.Schema)
	if err := json.Unmarshal(document, outline); err != nil {
		return nil, err
	}
	parts := []*validate.Schema{outline}
	for _, name := range slices.Sorted(maps.Keys(outline.Properties)) {
		parts = append(parts, &validate.Schema{Properties: map[string]*validate.Schema{name: outline.Properties[name]}})
		outline.Properties[name] = new(validate.Schema)
	}
	compiled = make([]*validate.Resolved, len(parts))
	for i, part := range parts {
		if compiled[i], err = part.Resolve(nil); err != nil {
			return nil, err
		}
	}
	return compiled, nil
}

// JSON returns the schema document.
func (s *Schema) JSON() json.RawMessage { return s.document }

// Problems lists how data breaks the schema: the first error in each field, with its path.
func (s *Schema) Problems(data []byte) (problems []string) {
	compiled, err := s.compiled()
	if err != nil {
		return []string{fmt.Sprintf("the schema does not compile: %v", err)}
	}
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return []string{fmt.Sprintf("not one JSON value: %v", err)}
	}
	for _, part := range compiled {
		if err := part.Validate(value); err != nil {
			// Each level names itself, and the innermost has the whole path.
			text := err.Error()
			problems = append(problems, text[max(0, strings.LastIndex(text, "validating /")):])
		}
	}
	return problems
}
