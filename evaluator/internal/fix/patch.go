package fix

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/edit"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// follower moves what a kustomization says about an object along with the object.
type follower struct {
	mend mend
	// names are the object's in its file and in each build.
	names []string
}

// followPatch moves a strategic merge patch that names the object.
func (f follower) followPatch(patch *edit.Node) {
	if f.isNamed(patch.Text("metadata", "name")) {
		f.movePatch(patch)
	}
}

func (f follower) movePatch(patch *edit.Node) {
	if patch.Text("apiVersion") == f.mend.from && patch.Text("kind") == f.mend.kind {
		partial := f.mend
		partial.partial = true
		partial.run(patch)
	}
}

// isNamed allows for the prefixes and suffixes that some layers have added and others not yet.
func (f follower) isNamed(name string) bool {
	return slices.ContainsFunc(f.names, func(built string) bool {
		return strings.Contains(built, name) && strings.Contains(name, f.names[0])
	})
}

// followKustomization moves the inline patches and the selectors of a kustomization, kustomize's or Flux's.
func (f follower) followKustomization(kustomization *edit.Node) {
	if spec := kustomization.Get("spec"); spec != nil {
		kustomization = spec
	}
	for _, patch := range kustomization.Get("patchesStrategicMerge").Items() {
		followText(patch, f.followPatch)
	}
	for _, entry := range slices.Concat(kustomization.Get("patches").Items(), kustomization.Get("patchesJson6902").Items()) {
		switch selector := entry.Get("target"); {
		case selector == nil:
			followText(entry.Get("patch"), f.followPatch)
		case f.followSelector(selector):
			followText(entry.Get("patch"), f.movePatch)
		}
	}
	for _, variable := range kustomization.Get("vars").Items() {
		f.followSelector(variable.Get("objref"))
	}
	for _, replacement := range kustomization.Get("replacements").Items() {
		f.followSelector(replacement.Get("source"))
		for _, into := range replacement.Get("targets").Items() {
			f.followSelector(into.Get("select"))
		}
	}
}

// followSelector moves the group and version of a selector that picks the object, and reports whether it does.
func (f follower) followSelector(selector *edit.Node) bool {
	from, to := f.mend.from, f.mend.to
	picks := func(key, value string) bool {
		matches, _ := regexp.MatchString("^(?:"+selector.Text(key)+")$", value)
		return matches || selector.Text(key) == ""
	}
	named := f.isNamed(selector.Text("name")) || slices.ContainsFunc(f.names, func(name string) bool { return picks("name", name) })
	if selector == nil || !named || !picks("kind", f.mend.kind) || !picks("group", groupOf(from)) || !picks("version", versionOf(from)) {
		return false
	}
	for key, change := range map[string][2]string{
		"apiVersion": {from, to}, "group": {groupOf(from), groupOf(to)}, "version": {versionOf(from), versionOf(to)},
	} {
		if selector.Text(key) == change[0] {
			selector.Get(key).SetText(change[1])
		}
	}
	return true
}

// followText edits the YAML inside a string. Where it cannot, the comparison of the builds stops the move.
func followText(node *edit.Node, change edit.Change) {
	text := []byte(node.Text())
	if edited, err := edit.Apply(text, everywhere(manifest.Parse("", 1, text), change)); err == nil && !slices.Equal(edited, text) {
		node.SetText(string(edited))
	}
}

func everywhere(documents []*manifest.Document, change edit.Change) map[int]edit.Change {
	changes := make(map[int]edit.Change, len(documents))
	for i := range documents {
		changes[i] = change
	}
	return changes
}
