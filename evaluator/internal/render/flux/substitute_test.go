package flux

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func FuzzWordsAreSubstitutedAsInYAML(f *testing.F) {
	for _, text := range []string{"${A}", "web-${A}.example.com", "https://${A}:80/x", "${B:=off}", "${A}: b", "$${A}", "${A:1:2}x", `^\\/a$`} {
		for _, value := range []string{"prod", "1", "true", "Null", "a b", "", "x:", "e5"} {
			f.Add(text, value)
		}
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		v, object := variables{values: map[string]string{"A": value}}, map[string]any{"a": text, "b": []any{text}}
		quick, isSimple := v.substituteWords(object)
		if !isSimple || !strings.Contains(text, "$") || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
			return
		}
		encoded, _ := json.Marshal(object)
		if err := v.substitute(encoded, &object); err != nil || !cmp.Equal(quick, any(object)) {
			t.Errorf("%v, and through YAML %v, %v", quick, object, err)
		}
	})
}
