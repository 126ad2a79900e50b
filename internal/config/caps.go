package config

import (
	"errors"
	"math"
)

// Caps is the [caps] section. Days are UTC, and every process on the workspace shares them.
type Caps struct {
	DayCalls     int     `toml:"day_calls" trust:"to raise" jsonschema_description:"The most model calls in a day."`
	DayUSD       float64 `toml:"day_usd" trust:"to raise" jsonschema_description:"The most US dollars spent in a day."`
	SessionCalls int     `toml:"session_calls" trust:"to raise" jsonschema_description:"The most model calls about one session in a day."`
	SessionUSD   float64 `toml:"session_usd" trust:"to raise" jsonschema_description:"The most US dollars spent on one session in a day."`
	InputPrice   float64 `toml:"input_price" trust:"required" jsonschema_description:"US dollars for a million input tokens. With both prices 0, debrief assumes them from the model's name."`
	OutputPrice  float64 `toml:"output_price" trust:"required" jsonschema_description:"US dollars for a million output tokens."`
}

func (c *Caps) setDefaults() { *c = Caps{DayCalls: 500, DayUSD: 5, SessionCalls: 10, SessionUSD: 1} }

func (c *Caps) check() error {
	const most = 1e9
	for _, value := range []float64{float64(c.DayCalls), c.DayUSD, float64(c.SessionCalls), c.SessionUSD, c.InputPrice, c.OutputPrice} {
		if value < 0 || value > most || math.IsNaN(value) {
			return errors.New("every number in [caps] must be from 0 to 1000000000; a cap of 0 allows nothing")
		}
	}
	return nil
}
