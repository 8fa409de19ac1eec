package manifest_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// sent gives the object that kubectl sends for the JSON that it read.
func sent(text []byte) (object map[string]any, err error) {
	if err = kubejson.Unmarshal(text, &object); err != nil {
		return nil, err
	}
	if text, err = kubejson.Marshal(object); err != nil {
		return nil, err
	}
	object = nil
	return object, kubejson.Unmarshal(text, &object)
}

func reference(text string) (map[string]any, error) {
	converted, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return nil, err
	}
	return sent(converted)
}

var words = strings.Split(`y|N|yes|No|ON|off|oN|true|False|~|null|Null|nil|0|-0|+1|0644|0o17|089|0x1F|-0x1f|0b101|0b-11|1_000|_1|1.0|1.50|-0.0|`+
	`.5|-.5|1.|1e3|1E-7|1e21|1e999|12e03|9223372036854775807|9223372036854775808|18446744073709551616|1234567890123456789.0|`+
	`.inf|.NaN|1:30|2001-01-02|2001-01-02T03:04:05Z|100m|1Gi|1.2.3|--flag|a b|é|"1"|'yes'|"\u00e9\n"|"<<"|<<|=|""|`+
	`!!str 1|!!int "1"|!!float 1|!!bool yes|!!null ~|!!int a|!!binary aGk=|!!binary /w==|!!timestamp 2001-01-02|!mine 1`, "|")

// writer makes YAML that is rich in the things on which parsers differ.
type writer struct {
	*rand.Rand

	anchors int
}

func (w *writer) scalar() string {
	if w.IntN(3) > 0 {
		return words[w.IntN(len(words))]
	}
	const alphabet = "0011789+-._eExob"
	text := []byte{alphabet[w.IntN(10)]}
	for range 1 + w.IntN(4) {
		text = append(text, alphabet[w.IntN(len(alphabet))])
	}
	return string(text)
}

func (w *writer) alias() string {
	return fmt.Sprintf("*a%d ", w.IntN(w.anchors))
}

func (w *writer) value(indent string) string {
	switch choice := w.IntN(10); {
	case choice == 0 && w.anchors > 0:
		return w.alias() + "\n"
	case choice == 1:
		return []string{"|", "|-", ">", ">+"}[w.IntN(4)] + "\n" + indent + w.scalar() + "\n\n"
	case choice == 2:
		return fmt.Sprintf("[%s , {%s : %s }] # note\n", w.scalar(), w.scalar(), w.scalar())
	case choice == 3 && len(indent) < 8:
		return "\n" + indent + "- " + w.value(indent+"  ") + indent + "- " + w.value(indent+"  ")
	case choice < 7 && len(indent) < 8:
		mapping := w.mapping(indent)
		w.anchors++
		return fmt.Sprintf("&a%d\n%s", w.anchors-1, mapping)
	}
	return w.scalar() + "\n"
}

func (w *writer) mapping(indent string) string {
	var text strings.Builder
	for range 1 + w.IntN(3) {
		switch choice := w.IntN(8); {
		case choice == 0 && w.anchors > 0:
			text.WriteString(indent + "<<: " + w.alias() + "\n")
		case choice == 1 && w.anchors > 0:
			text.WriteString(indent + "<<: [" + w.alias() + ", {a: 0}, " + w.alias() + "]\n")
		default:
			text.WriteString(indent + string(rune('a'+w.IntN(4))) + ": " + w.value(indent+"  "))
		}
	}
	return text.String()
}

func TestYAMLMeansWhatItMeansToKubectl(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	const rounds = 3000
	for range rounds {
		text := (&writer{Rand: random}).mapping("")
		want, err := reference(text)
		if err == nil {
			accepted++
		}
		document := only(t, text)
		if err == nil && document.Object == nil && document.Problems[0].Cause == manifest.Syntax && overridesAFault(text) {
			continue
		}
		if diff := cmp.Diff(want, document.Unstructured()); diff != "" {
			t.Fatalf("%s\nreference error: %v\nproblems: %+v\n%s", text, err, document.Problems, diff)
		}
	}
	if accepted < rounds/2 || accepted == rounds {
		t.Errorf("the reference took %d of %d texts, which is no fair mix", accepted, rounds)
	}
}

// overridesAFault reports whether a text sets a key twice. kubectl never converts the first value, be it ever so wrong.
func overridesAFault(text string) bool {
	_, err := yaml.YAMLToJSONStrict([]byte(text))
	return err != nil
}

func TestJSONMeansWhatItMeansToKubectl(t *testing.T) {
	for _, value := range []string{
		`"\ud83d\ude00 \/ \ud83d \\\" "`, "\"\x7f\u2028\u0085\"", `[1.0, -0, 1e3, 1E-7, 0.10, 9223372036854775808, 1e21]`,
		`{"<<": {"a": 1}, "null": null, "yes": "no", "": [], "` + strings.Repeat("k", 2000) + `": {}}`, "[\ttrue\r\n,false]",
	} {
		text := `{"a":` + value + `}`
		want, err := sent([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, only(t, text).Unstructured()); diff != "" {
			t.Errorf("%s: %s", value, diff)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		service + "---\n" + serviceJSON + serviceJSON, "kind: List\nitems:\n" + item(service), laughs(3), "[" + serviceJSON + "]",
		"a: &a {b: 1}\nc:\n  <<: [*a]\n  ? d\n  : |+\n   e\n...\n", "\xff\xfea\x00:\x00", "a:\n\tb: '\r\u2028",
		"apiVersion: v1\nkind: Template\nobjects: [{a: '${{A}}'}]\nparameters: [{name: A, value: '[1]'}]\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, stored []byte) {
		var decoded, joined bytes.Buffer
		if _, err := decoded.ReadFrom(manifest.Decode(bytes.NewReader(stored))); err != nil {
			t.Skip()
		}
		text, lines := decoded.Bytes(), bytes.Count(decoded.Bytes(), []byte("\n"))+1
		for chunk := range manifest.Split(bytes.NewReader(text)) {
			if chunk.Offset != int64(joined.Len()) || chunk.Line != bytes.Count(joined.Bytes(), []byte("\n"))+1 {
				t.Fatalf("the chunk at byte %d says line %d, byte %d", joined.Len(), chunk.Line, chunk.Offset)
			}
			joined.Write(chunk.Text)
		}
		if !bytes.Equal(joined.Bytes(), text) {
			t.Fatalf("the chunks make %q", joined.Bytes())
		}

		for _, document := range manifest.Parse("a.yaml", 1, text) {
			if document.Object == nil && len(document.Problems) == 0 {
				t.Fatal("a document has neither an object nor a problem")
			}
			for key := range document.Unstructured() {
				if at := document.Locate(manifest.NewPath(key, 0, key)); at.Line < 1 || at.Line > lines {
					t.Fatalf("%q is on line %d of %d", key, at.Line, lines)
				}
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const deployment = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web}
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: example.com/web:1.2.3
        args: [--port=8080, --verbose]
        ports:
        - containerPort: 8080
        resources:
          limits: {cpu: 100m, memory: 128Mi}
`
	for name, one := range map[string]string{"YAML": deployment, "JSON": string(only(b, deployment).JSON()) + "\n"} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(one, 100)
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				read(b, text)
			}
		})
	}
}

func BenchmarkLocateEveryKeyOfALargeMap(b *testing.B) {
	var text strings.Builder
	paths := make([]manifest.Path, 20_000)
	for i := range paths {
		fmt.Fprintf(&text, "k%d: 1, ", i)
		paths[i] = manifest.NewPath(fmt.Sprint("k", i))
	}
	for b.Loop() {
		document := only(b, "{"+text.String()+"}")
		for _, path := range paths {
			document.Locate(path)
		}
	}
}
