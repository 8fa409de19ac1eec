package edit_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

const head = "apiVersion: v1\nkind: Thing\n"

func TestRefusals(t *testing.T) {
	for text, want := range map[string]error{
		"? a\n: {b: 1}\n":       edit.ErrForm,
		"a: &x {b: 1}\nc: *x\n": edit.ErrShared,
	} {
		_, err := edit.Apply([]byte(head+text), map[int]edit.Change{0: func(object *edit.Node) { object.Get("a").Set("b", 2) }})
		if !errors.Is(err, want) {
			t.Errorf("%q gives %v, want %v", text, err, want)
		}
	}
}

// Whatever the layout, an edit succeeds, means to kubectl what it does on a plain copy, and keeps comments and other lines.
func TestEditsOfRandomTexts(t *testing.T) {
	comment := regexp.MustCompile(`# c\d+\b`)
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // The test must be repeatable.
		text := randomText(random)
		document := manifest.Parse("", 1, []byte(text))[0]
		if document.Object == nil {
			t.Fatalf("seed %d: does not parse:\n%s", seed, text)
		}
		change := func(object *edit.Node) { randomChange(object.Get("spec"), seed) }
		edited, err := edit.Apply([]byte(text), map[int]edit.Change{0: change})
		if errors.Is(err, edit.ErrForm) && strings.Contains(text, "|+") {
			continue // Such a block would swallow a blank line that the edit brings below it.
		} else if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		fail := func(what string) { t.Fatalf("seed %d: %s\nbefore:\n%s\nafter:\n%s", seed, what, text, edited) }

		want := edit.Plain(document)
		change(want)
		wantText, _ := yaml.Marshal(want.Value())
		if !reflect.DeepEqual(asKubectlReads(t, edited), asKubectlReads(t, wantText)) {
			fail("another meaning")
		}
		if len(comment.FindAll(edited, -1)) != len(comment.FindAllString(text, -1)) {
			fail("other comments")
		}
		above, _, _ := strings.Cut(text, "spec:")
		_, below, _ := strings.Cut(text, "tail:")
		if !strings.HasPrefix(string(edited), above) || !strings.HasSuffix(string(edited), below) {
			fail("a change outside spec")
		}
		if ends := strings.Count(string(edited), "\r\n"); ends > 0 && ends != strings.Count(string(edited), "\n") {
			fail("mixed line ends")
		}
	}
}

func asKubectlReads(t *testing.T, text []byte) (value any) {
	t.Helper()
	if err := yaml.Unmarshal(text, &value); err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	return value
}

var keys = []string{"a", "b", "c", "d"}

// randomChange does the same for a seed, whatever the order of the keys.
func randomChange(spec *edit.Node, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 1)) //nolint:gosec // The test must be repeatable.
	key := func() string { return keys[random.IntN(len(keys))] }
	for range 1 + random.IntN(3) {
		at := spec
		for range random.IntN(4) {
			below := at.Get(key())
			if items := below.Items(); len(items) > 0 {
				below = items[random.IntN(len(items))]
			}
			if below.IsMap() {
				at = below
			}
		}
		switch random.IntN(7) {
		case 0:
			at.Set(key(), []any{"on", "a: b", "word", 3, true, edit.List("x", edit.Map("z", 1))}[random.IntN(6)])
		case 1:
			at.Remove(key())
		case 2:
			at.Move(key(), "renamed")
		case 3:
			at.Move(key(), "outer", "inner")
		case 4:
			at.Ensure("p", "q").Default("r", 1)
		case 5:
			at.Set("copy", at.Get(key()).Copy())
		case 6:
			if taken, into := at.Take(key()), at.Ensure(key()); into.IsMap() {
				into.Put("put", taken)
			} else {
				at.Put("put", taken)
			}
		}
	}
}

// writer lays out random values in every style of YAML.
type writer struct {
	*rand.Rand

	comments int
}

func randomText(random *rand.Rand) string {
	w := &writer{Rand: random}
	text := head + "lead:" + w.value("", 1) + "spec:" + w.remark() + "\n" + w.block("  ", 3, false) + "tail:" + w.value("", 1)
	if w.IntN(4) == 0 {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *writer) remark() string {
	if w.IntN(4) > 0 {
		return ""
	}
	w.comments++
	return fmt.Sprintf(" # c%d", w.comments)
}

// value gives what follows a colon or dash, to the end of its last line.
func (w *writer) value(margin string, depth int) string {
	deeper := margin + w.pick(" ", "  ", "    ")
	switch choice := w.IntN(9); {
	case choice < 3 && depth > 0:
		return w.remark() + "\n" + w.block(deeper, depth-1, false)
	case choice == 3 && depth > 0:
		return w.remark() + "\n" + w.block(deeper, depth-1, true)
	case choice == 4:
		return " " + w.pick("|", ">", "|-", "|+") + w.remark() + "\n" + deeper + "one\n\n" + deeper + "# two\n"
	case choice == 5:
		return w.pick("", " long\n"+deeper+"text", " 'long\n"+deeper+"text'") + w.remark() + "\n"
	}
	return " " + w.flow(deeper, depth) + w.remark() + "\n"
}

func (w *writer) block(margin string, depth int, isList bool) string {
	var text strings.Builder
	for _, i := range w.Perm(len(keys))[:1+w.IntN(len(keys))] {
		switch {
		case !isList:
			text.WriteString(margin + fmt.Sprintf(w.pick("%s", "%s", "%q", "'%s'"), keys[i]) + ":" + w.value(margin, depth))
		case w.IntN(2) == 0:
			text.WriteString(margin + "- " + strings.TrimLeft(w.block(margin+"  ", depth-1, false), " "))
		default:
			text.WriteString(margin + "-" + w.value(margin, depth))
		}
		if remark := w.remark(); remark != "" {
			text.WriteString(w.pick("", "\n") + w.pick("", margin) + remark[1:] + "\n")
		}
	}
	return text.String()
}

func (w *writer) flow(margin string, depth int) string {
	if depth <= 0 || w.IntN(2) == 0 {
		return w.pick("word", "yes", "0644", "1.5", `"a # b"`, `'it''s'`, "null", "{}", "[]", "!!str 1", "ü")
	}
	brackets := w.pick("{}", "{}", "[]")
	var items []string
	for _, key := range keys[:1+w.IntN(3)] {
		item := w.pick("", " ", w.remark()+"\n"+margin)
		if brackets == "{}" {
			item += key + ": "
		}
		items = append(items, item+w.flow(margin, depth-1))
	}
	return brackets[:1] + strings.Join(items, ",") + w.pick("", " ", ", ", w.remark()+"\n"+margin) + brackets[1:]
}
