// Package skill turns a pattern's verified turns into an Agent Skill, and checks
// any skill. It is not a public API.
//
// Extract finds the Recipe that the turns share, Word lets a model phrase it,
// and Recipe.Markdown prints it. No tool's output is ever copied or shown to
// a model here, so none can become an instruction.
package skill
