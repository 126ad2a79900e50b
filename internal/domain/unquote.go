package domain

import (
	"slices"

	"github.com/debrief-dev/debrief/schemas"
)

// Unquote removes the words that the reflection took from the given turns. What
// a model wrote in its own words stays; with no model, a claim is only an extract.
func (r *Reflection) Unquote(turns map[string]bool) {
	unquote := func(claim *schemas.Claim) {
		if !slices.ContainsFunc(claim.Turns, func(id string) bool { return turns[id] }) {
			return
		}
		claim.Quote = ""
		if r.Model == NoModel {
			claim.Text = ""
		}
	}
	for _, claims := range [][]schemas.Claim{r.WhatWorked, r.WhatDidnt, r.MemoryNotes, r.PersonaObservations} {
		for i := range claims {
			unquote(&claims[i])
		}
	}
	for i := range r.UserModelUpdates {
		unquote(&r.UserModelUpdates[i].Claim)
	}
}
