package manifest_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

func laughs(levels int) string {
	var text strings.Builder
	text.WriteString("a0: &a0 [x, x, x, x, x, x, x, x, x]\n")
	for i := 1; i < levels; i++ {
		fmt.Fprintf(&text, "a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return text.String()
}

func nested(depth int, inside string) string {
	return strings.Repeat("[", depth) + inside + strings.Repeat("]", depth)
}

func TestAFaultNamesItsCauseAndLineAndSparesItsNeighbours(t *testing.T) {
	for name, c := range map[string]struct {
		text, cause, detail string
		line                int
	}{
		"tab":                  {"a:\n\tb: 1\n", manifest.Syntax, "a tab", 2},
		"tab after a value":    {"a:\n  b: 1\n\n\tc: 1\n", manifest.Syntax, "a tab", 4},
		"tab after spaces":     {"a:\n  b:\n  \tc: 1\n", manifest.Syntax, "a tab", 3},
		"tab in a block":       {"a: |\n  b\n\tc\n", manifest.Syntax, "a tab", 3},
		"tab after a dash":     {"a:\n-\tb: 1\n", manifest.Syntax, "a tab", 2},
		"no-break space":       {"a:\u00a01\nb: 1\n", manifest.Syntax, "U+00A0", 1},
		"no-break indentation": {"a:\n  b: 1\n\u00a0 c: 1\n  d: 1\n", manifest.Syntax, "U+00A0", 3},
		"Markdown fence":       {"```yaml\na: 1\n", manifest.Syntax, "Markdown", 1},
		"reserved character":   {"a: 1\nb: @c\n", manifest.Syntax, "must be quoted", 2},
		"uneven indentation":   {"a:\n  b:\n    c: 1\n    d: 1\n   e: 1\n", manifest.Syntax, "expected key", 5},
		"colon in a value":     {"a: 1\nb: c: d\n", manifest.Syntax, "mapping values", 2},
		"missing colon":        {"a: 1\nb\nc: 1\n", manifest.Syntax, "expected ':'", 2},
		"open quote":           {"a: 1\nb: \"c\nd: 1\n", manifest.Syntax, "quote", 2},
		"open quote at first":  {"b: \"c\nd: 1\n", manifest.Syntax, "quote", 1},
		"open bracket":         {"a: 1\nb: [c, d\n", manifest.Syntax, "']'", 2},
		"first line indented":  {" a: 1\nb: 1\n", manifest.Syntax, "indented less", 2},
		"unknown anchor":       {"a: 1 # *b\nc: *b\n", manifest.Syntax, "no anchor", 2},
		"alias in itself":      {"a: &a\n  b: *a\n", manifest.Syntax, "its own anchor", 2},
		"merge of a scalar":    {"a: 1\n<<: b\n", manifest.Syntax, "merges only", 2},
		"unrendered template":  {"a: 1\nb: {{ .Values.b }}\n", manifest.Syntax, "{{ }}", 2},
		"null key":             {"a: 1\nnull: 1\n", manifest.Syntax, "key is null", 2},
		"infinity":             {"a: 1\nb: .inf\n", manifest.Syntax, ".inf", 2},
		"wrong tag":            {"a: !!int b\n", manifest.Syntax, "!!int", 1},
		"directive":            {"%YAML 1.1\n", manifest.Syntax, "directive", 1},
		"control character":    {"a: 1\nb: \x1b[0m\n", manifest.Syntax, "U+001B", 2},
		"unmarked UTF-16":      {"a\x00:\x00 \x001\x00\n", manifest.Syntax, "UTF-16", 1},
		"JSON without a comma": {"{\n\"a\": 1,\n\"b\": \"c\"\n\"d\": 1\n}\n", manifest.Syntax, "invalid JSON", 4},
		"JSON cut short":       {"{\n\"a\": {\n\"b\": 1\n", manifest.Syntax, "end of JSON", 3},
		"JSON out of range":    {"{\n\"a\": 1e999}\n", manifest.Syntax, "too large", 2},
		"string":               {"# note\nwords\n", manifest.NotAnObject, "a string", 2},
		"YAML list":            {"- kind: Pod\n", manifest.NotAnObject, "a list", 1},
		"JSON patch":           {`[{"op": "add"}]` + "\n", manifest.NotAnObject, "a list", 1},
		"list without items":   {"\nkind: List\nitem: [{kind: Pod}]\n", manifest.NoItems, "no items", 2},
		"item of a list":       {"kind: List\nitems:\n- 1\n", manifest.NotAnObject, "a number", 3},
		"duplicate in a list":  {"kind: List\nitems: []\nitems: []\n", manifest.DuplicateKey, `"items"`, 3},
		"deep":                 {"a: " + nested(manifest.MaxDepth, "") + "\n", manifest.TooLarge, "nested", 1},
		"very deep":            {"a: " + nested(100_000, "") + "\n", manifest.TooLarge, "nested", 1},
		"very deep JSON":       {`{"a": ` + nested(100_000, "") + "}\n", manifest.TooLarge, "nested", 1},
		"deep through aliases": {"a: &a " + nested(200, "") + "\nb: " + nested(200, "*a") + "\n", manifest.TooLarge, "nested", 2},
		"billion laughs":       {laughs(10), manifest.TooLarge, "aliases", 4},
		"aliases of long text": {"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 9) + "]\n", manifest.TooLarge, "aliases", 2},
		"large object":         {"a: " + strings.Repeat("x", manifest.MaxObjectSize) + "\n", manifest.TooLarge, "8 MiB", 1},
		"list of tiny values":  {"items: [" + strings.Repeat("1,", manifest.MaxObjectSize/2) + "]\n", manifest.TooLarge, "commas", 1},
	} {
		t.Run(name, func(t *testing.T) {
			documents := read(t, service+"---\n"+c.text+"---\n"+service)
			if len(documents) != 3 || string(documents[0].JSON()) != serviceJSON || string(documents[2].JSON()) != serviceJSON {
				t.Fatalf("got %d documents, want the fault between two services", len(documents))
			}
			broken := documents[1]
			if broken.Object != nil || len(broken.Problems) != 1 {
				t.Fatalf("got problems %+v, want one and no object", broken.Problems)
			}
			problem, line := broken.Problems[0], c.line+8
			if problem.Cause != c.cause || !strings.Contains(problem.Detail, c.detail) || problem.At.Line != line {
				t.Errorf("got %s on line %d: %s; want %s on line %d: %s", problem.Cause, problem.At.Line, problem.Detail, c.cause, line, c.detail)
			}
			if got := broken.Locate(nil).Line; got != line || broken.Line != line {
				t.Errorf("the document is on line %d and locates line %d, want %d", broken.Line, got, line)
			}
		})
	}
}

func TestTextAfterASeparatorIsRefusedAsKubectlRefusesIt(t *testing.T) {
	documents := read(t, service+"--- apiVersion: v1\nkind: Service\n")
	if at := documents[1].Problems[0]; at.At.Line != 8 || !strings.Contains(at.Detail, `"---"`) {
		t.Errorf("got %+v", at)
	}
}

func TestTheLimitsLeaveRoom(t *testing.T) {
	for _, text := range []string{
		"a: " + nested(manifest.MaxDepth-1, ""),
		laughs(3),
		"kind: List\nitems:\n- a: " + strings.Repeat("x", manifest.MaxObjectSize),
	} {
		if document := only(t, text); document.Object == nil {
			t.Errorf("%.20q: %+v", text, document.Problems[0].Detail)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestSplitHoldsNoMoreThanTheLimitAndGoesOn(t *testing.T) {
	const size = manifest.MaxListSize + 1<<20
	stream := io.MultiReader(io.LimitReader(endless('x'), size), strings.NewReader("\n\n---\n"+service))
	var documents []*manifest.Document
	for chunk, err := range manifest.Split(stream) {
		if err != nil || len(chunk.Text) >= size {
			t.Fatalf("got %d bytes and error %v", len(chunk.Text), err)
		}
		documents = append(documents, manifest.Parse("-", chunk.Line, chunk.Text)...)
	}
	if len(documents) != 2 || documents[0].Problems[0].Cause != manifest.TooLarge || documents[1].Line != 4 {
		t.Errorf("got %d documents", len(documents))
	}
}

func TestAnErrorOfTheReaderIsNoEndOfFile(t *testing.T) {
	failure := errors.New("disk failed")
	if _, err := manifest.Read("a.yaml", io.MultiReader(strings.NewReader(service), iotest.ErrReader(failure))); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

func TestADuplicateKeyIsNamedAndTheLastOneCounts(t *testing.T) {
	var many strings.Builder
	for i := range 50 {
		fmt.Fprintf(&many, "k%d: 1, ", i)
	}
	for name, text := range map[string]string{
		"block":     "\n\nspec:\n  a: 1\n  \"a\": 2\n",
		"JSON":      "\n\n{\"spec\": {\n\"a\": 1,\n\"a\": 2}}",
		"large map": "\n\nspec: {" + many.String() + "\n  a: 1,\n  a: 2}\n",
		"list item": "kind: List\nitems:\n- spec:\n    a: 1\n    a: 2\n",
		"and merge": "\nspec:\n  <<: {a: 0}\n  a: 1\n  a: 2\n",
	} {
		document, path := only(t, text), manifest.NewPath("spec", "a")
		if len(document.Problems) != 1 {
			t.Fatalf("%s: got %+v", name, document.Problems)
		}
		problem := document.Problems[0]
		got := fmt.Sprintln(problem.Cause, problem.Path, problem.At.Line, problem.Detail, document.Get(path), document.Locate(path).Line)
		if want := `duplicate-key ["spec" "a"] 5 key "a" is already set on line 4 2 5` + "\n"; got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
	if document := only(t, "a: &a {b: 1}\nc: {<<: *a, b: 2}\n"); document.Problems != nil {
		t.Errorf("overriding a merged key is no fault: %+v", document.Problems)
	}
}
