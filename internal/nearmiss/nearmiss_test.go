package nearmiss_test

import (
	"testing"

	"github.com/crdpolicy/crdpolicy/internal/nearmiss"
)

func TestHint(t *testing.T) {
	known := []string{"targets", "paths", "path", "featureGates", "api/removed", "api/*"}
	for typed, want := range map[string]string{
		"tragets":       "; did you mean targets?",
		"pathh":         "; did you mean paths?",
		"PATH":          "; did you mean path?",
		"feature-gates": "; did you mean featureGates?",
		"removed":       "; did you mean api/removed?",
		"api":           "; did you mean api/*?",
		"colour":        "",
	} {
		if got := nearmiss.Hint(typed, known); got != want {
			t.Errorf("Hint(%q) = %q, want %q", typed, got, want)
		}
	}
}
