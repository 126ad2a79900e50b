package config

import "errors"

// Skills is the [skills] section.
type Skills struct {
	MinTurns    int `toml:"min_turns" env:"MIN_TURNS" jsonschema_description:"How many ✅ turns a pattern needs for a draft."`
	MinSessions int `toml:"min_sessions" env:"MIN_SESSIONS" jsonschema_description:"How many sessions those turns must come from."`
}

func (s *Skills) setDefaults() { *s = Skills{MinTurns: 3, MinSessions: 2} }

func (s *Skills) check() error {
	if s.MinTurns < 1 || s.MinSessions < 1 {
		return errors.New("skills.min_turns and skills.min_sessions must be 1 or more")
	}
	return nil
}
