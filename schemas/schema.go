// Package schemas is debrief's public Go API: the types of events and model
// answers, the JSON schemas made from them, and the reactions table.
package schemas

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	generate "github.com/invopop/jsonschema"
	validate "github.com/santhosh-tekuri/jsonschema/v6"
)

// Schema is the JSON schema of one Go type.
type Schema struct {
	document json.RawMessage
	compiled func() (*validate.Schema, error)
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
	return &Schema{document: document, compiled: sync.OnceValues(func() (*validate.Schema, error) {
		parsed, err := validate.UnmarshalJSON(bytes.NewReader(document))
		if err != nil {
			return nil, err
		}
		compiler := validate.NewCompiler()
		if err := compiler.AddResource("urn:debrief:schema", parsed); err != nil {
			return nil, err
		}
		return compiler.Compile("urn:debrief:schema")
	})}
}

// JSON returns the schema document.
func (s *Schema) JSON() json.RawMessage { return s.document }

// Problems lists every way in which data breaks the schema, each with its path.
func (s *Schema) Problems(data []byte) []string {
	compiled, err := s.compiled()
	if err != nil {
		return []string{fmt.Sprintf("the schema does not compile: %v", err)}
	}
	value, err := validate.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return []string{fmt.Sprintf("not one JSON value: %v", err)}
	}
	var invalid *validate.ValidationError
	if !errors.As(compiled.Validate(value), &invalid) {
		return nil
	}
	return leaves(invalid)
}

func leaves(invalid *validate.ValidationError) []string {
	if len(invalid.Causes) == 0 {
		return []string{strings.TrimSpace(invalid.Error())}
	}
	var problems []string
	for _, cause := range invalid.Causes {
		problems = append(problems, leaves(cause)...)
	}
	return problems
}
