package manifest

import (
	"flag"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

var quickSamples = []string{
	"# one\n\n# two\napiVersion: apps/v1\nkind: Deployment # three\n",
	"a: b\nc:\n  d: 1\n  e: [1, 'x', {f: g}]\nh:\n- i\n- j: k\n  l:\n  - - m\n    - yes\n-\n  n1: ~\n",
	"# head\n\n  a: one\n    two\n\n    three # end\n  'b': \"x\\n\\\"\n    y \"\n  c: 'it''s\n\n   here'\n",
	"a: |\n  one\n\n   two\n  # three\nb: >-\n\n  one\n  two\n\n   three\n  four\nc:\n- |+\n  x\n\n- é: http://a/#b\n- |2-\n    a\n  b\n",
}

// agrees holds what the quick reader takes equal to what kubectl and the full parser make of it.
func agrees(t *testing.T, body string) (isTaken bool) {
	t.Helper()
	object, line := readQuickly([]byte(body))
	if object == nil {
		return false
	}
	full := newText("", Chunk{Text: []byte(body), Line: 1})
	roots, failure := full.parse()
	if failure != nil || len(roots) != 1 {
		t.Fatalf("%q: the parser says %+v", body, failure)
	}
	term, duplicates, failure := convert(roots[0])
	if failure != nil || duplicates != nil || term.String() != object.String() || roots[0].Line != line {
		t.Fatalf("%q:\nquick %v at %d\nfull  %v at %d, %v %v", body, object, line, term, roots[0].Line, duplicates, failure)
	}
	var theirs, ours any
	text, err := yaml.YAMLToJSON([]byte(strings.TrimSuffix(body, "\n") + "\n"))
	if err != nil || kubejson.Unmarshal(text, &theirs) != nil || kubejson.Unmarshal((&Document{Object: object}).JSON(), &ours) != nil {
		t.Fatalf("%q: kubectl says %v", body, err)
	}
	// A number's type is compared above, and by TestYAMLMeansWhatItMeansToKubectl.
	asFloat := cmp.FilterValues(func(a, b any) bool { return number(a) != nil && number(b) != nil }, cmp.Transformer("number", number))
	if diff := cmp.Diff(theirs, ours, asFloat); diff != "" {
		t.Fatalf("%q (-kubectl +quick):\n%s", body, diff)
	}
	if quick := newText("", Chunk{Text: []byte(body), Line: 1}).quickDocument(); quick != nil {
		full.roots = roots
		version := NewPath("apiVersion")
		got, want := quick.Locate(version), (&nodeLocator{text: full}).Locate(version)
		if want.Text == "" && quick.Text("kind") != "Secret" && versionLine().MatchString(got.Text) {
			want.Text = got.Text
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("%q: the position of apiVersion (-full +quick):\n%s", body, diff)
		}
	}
	return true
}

func number(value any) *[1]string {
	switch value := value.(type) {
	case int64:
		return number(float64(value))
	case float64:
		return &[1]string{strconv.FormatFloat(value+0, 'g', -1, 64)}
	}
	return nil
}

func TestTheQuickReaderAgreesOrGivesUp(t *testing.T) {
	texts := quickSamples
	for _, sample := range texts {
		if !agrees(t, sample) {
			t.Errorf("it gives up on %q", sample)
		}
	}
	archives, _ := filepath.Glob("../../../testdata/conformance/*.txtar")
	for _, path := range archives {
		archive, _ := txtar.ParseFile(path)
		for _, file := range archive.Files {
			for text := range strings.SplitSeq(string(file.Data), "\n---\n") {
				agrees(t, text)
			}
		}
	}
	pieces := strings.Split("\n| |  |\n  |\n- |- |-|:|: |#| #|'|\"|\\|[|]|{|}|,|?|>|>-|>+|1|0x1|no|~|...|&a|*a|!|<<|a|é|\t", "|")
	random, taken := rand.New(rand.NewPCG(1, 2)), 0
	for range *quickRounds {
		text := texts[random.IntN(len(texts))]
		for range 1 + random.IntN(4) {
			at := random.IntN(len(text))
			text = text[:at] + append(pieces, "|", "")[random.IntN(len(pieces)+2)] + text[min(len(text), at+random.IntN(3)):]
		}
		if agrees(t, text) {
			taken++
		}
	}
	if taken < *quickRounds/20 {
		t.Errorf("only %d texts were compared", taken)
	}
}

var quickRounds = flag.Int("rounds", 30_000, "how many damaged texts the quick reader is tried on")

func FuzzQuickReader(f *testing.F) {
	for _, sample := range quickSamples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, body string) { agrees(t, body) })
}
