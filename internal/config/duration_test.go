package config

import (
	"strings"
	"testing"
	"time"
)

func FuzzDuration(f *testing.F) {
	for _, seed := range []string{"30m", "90d", "65535d", "-1h", "1.5d", "d", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var d Duration
		if d.UnmarshalText([]byte(text)) == nil && (d < 0 || (strings.HasSuffix(text, "d") && d.Std()%(24*time.Hour) != 0)) {
			t.Errorf("%q is read as %s", text, d.Std())
		}
	})
}
