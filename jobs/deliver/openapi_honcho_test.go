//go:build honcho

package deliver

import (
	"os"
	"testing"

	"github.com/debrief-dev/debrief/internal/domain"
)

func TestOurRequestsFitHonchosOpenAPI(t *testing.T) {
	document := os.Getenv("DEBRIEF_TEST_HONCHO_OPENAPI")
	if document == "" {
		t.Fatal("set DEBRIEF_TEST_HONCHO_OPENAPI to docs/v3/openapi.json in a clone of github.com/plastic-labs/honcho")
	}
	s := newScene(t, withHoncho)
	s.aboutMe("s/t1", "u13@example.org", "You like tables.")
	s.night()
	s.signal(domain.Signal{Target: "s/t1", User: "u13@example.org", Emoji: "👤", Removed: true})
	s.night()
	equal(s, "operations called", len(s.conforming(document, "", s.honcho.Calls())), 5)
}
