package export

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func resolve(t testing.TB, name string) *target.Target {
	t.Helper()
	return must(target.Resolve([]string{name}, target.Options{}))(t)[0]
}

func export(t testing.TB, name string, options GatekeeperOptions) []File {
	t.Helper()
	return must(Gatekeeper(must(engine.Builtin())(t), resolve(t, name), options))(t)
}

// joined gives the text of the files whose path starts with the prefix.
func joined(files []File, prefix string) string {
	var text bytes.Buffer
	for _, file := range files {
		if strings.HasPrefix(file.Path, prefix) {
			text.Write(file.Text)
		}
	}
	return text.String()
}

func decode(t testing.TB, text string) (value map[string]any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func encode(t testing.TB, value any) string {
	t.Helper()
	return string(must(json.Marshal(value))(t))
}
