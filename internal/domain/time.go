package domain

import (
	"encoding/json"
	"time"
)

// Time is an instant in Unix milliseconds, so that both databases store and
// compare it alike. Zero means none. In JSON it is RFC 3339, or null.
type Time int64

// At converts a standard time.
func At(t time.Time) Time {
	if t.IsZero() {
		return 0
	}
	return Time(t.UnixMilli())
}

// Std returns the instant in UTC.
func (t Time) Std() time.Time { return time.UnixMilli(int64(t)).UTC() }

// Add returns t moved by d.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Date returns the UTC day, as 2026-03-02.
func (t Time) Date() string { return t.Std().Format(time.DateOnly) }

// MarshalJSON implements json.Marshaler.
func (t Time) MarshalJSON() ([]byte, error) {
	if t == 0 {
		return []byte("null"), nil
	}
	return json.Marshal(t.Std().Format(time.RFC3339Nano))
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Time) UnmarshalJSON(data []byte) error {
	var std time.Time
	err := json.Unmarshal(data, &std)
	*t = At(std)
	return err
}
