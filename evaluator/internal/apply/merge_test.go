package apply_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/apply"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// Whatever two texts hold, a merge gives a result or a failure, and a result has no change from itself.
func FuzzUpdate(f *testing.F) {
	archive, err := txtar.ParseFile("../../../testdata/conformance/updates.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, file := range archive.Files {
		before, after, _ := strings.Cut(string(file.Data), "---\n")
		f.Add(before, after)
	}
	targets, err := target.Resolve([]string{"1.34"}, target.Options{})
	if err != nil {
		f.Fatal(err)
	}
	model := apply.For(targets[0])
	f.Fuzz(func(t *testing.T, before, after string) {
		old, current := manifest.Parse("", 1, []byte(before)), manifest.Parse("", 1, []byte(after))
		if len(old) != 1 || len(current) != 1 || old[0].Object == nil || current[0].Object == nil {
			return
		}
		for _, method := range []manifest.Method{manifest.ClientSide, manifest.ServerSide} {
			u := model.Update(old[0], current[0], method)
			if u == nil || u.Failure != nil {
				continue
			}
			if model.Changes(u.Stored, u.Result); u.Result == nil || len(model.Changes(u.Result, u.Result)) > 0 {
				t.Errorf("%s-side gives %v", method, u.Result)
			}
		}
	})
}
