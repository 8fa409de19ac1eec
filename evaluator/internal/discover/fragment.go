package discover

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// surroundings is the evidence, outside its text, that a file which no kustomization lists is a patch.
type surroundings struct {
	// suspect says that the file is called a patch, or lies beside a kustomization.
	suspect bool
	// likely says that it is called a patch in a kustomize tree, or lies in a folder of patches.
	likely bool
	// builtBeside, if set, gives the kinds and names that the folder's listed files define or patch.
	builtBeside func() map[[2]string]bool
}

func (s *Tree) surroundingsOf(f *file) surroundings {
	dir, name := filepath.Split(f.real)
	dir = filepath.Clean(dir)
	around := surroundings{suspect: s.kustomized[dir], builtBeside: s.builtIn[dir]}
	if folder := strings.ToLower(filepath.Base(dir)); isCalledPatch(name) || isCalledPatch(folder) {
		around.suspect, around.likely = true, folder == "patches" || folder == "patch" || s.kustomized[dir] || s.kustomized[filepath.Dir(dir)]
	}
	return around
}

// indexBuiltFolders prepares, for each folder with files that builds read, the list of the objects in those.
func (s *Tree) indexBuiltFolders() {
	byFolder := map[string][]*file{}
	for _, f := range s.walked.files {
		if s.built[f.real] {
			byFolder[filepath.Dir(f.real)] = append(byFolder[filepath.Dir(f.real)], f)
		}
	}
	s.builtIn = map[string]func() map[[2]string]bool{}
	for dir, files := range byFolder {
		s.builtIn[dir] = sync.OnceValue(func() map[[2]string]bool {
			objects := map[[2]string]bool{}
			for _, f := range files {
				documents, _ := f.documentsWith("kind") // Its build reports a file that cannot be read.
				for _, d := range documents {
					objects[kindAndName(d)] = true
				}
			}
			return objects
		})
	}
}

func kindAndName(d *manifest.Document) [2]string {
	return [2]string{d.Text("kind"), d.Text("metadata", "name")}
}

// isCalledPatch looks for the word, which "dispatcher" does not have.
func isCalledPatch(name string) bool {
	name = strings.ToLower(strings.ReplaceAll(name, "Patch", "-patch"))
	if !strings.Contains(name, "patch") {
		return false
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.Contains(words, "patch") || slices.Contains(words, "patches")
}

// isPatch reports whether a document is a part of an object, to be merged into the whole.
func isPatch(d *manifest.Document, around surroundings) bool {
	if d.Object == nil {
		return false
	}
	kind := d.Text("kind")
	if kind == "CustomResourceDefinition" {
		if around.suspect {
			return !has(d, "spec", "group") || !has(d, "spec", "names")
		}
		return has(d, "spec", "conversion") && !has(d, "spec", "group") && !has(d, "spec", "names")
	}
	if hasMergeDirective(d) {
		return true
	}
	if around.builtBeside != nil && d.Text("metadata", "name") != "" && around.builtBeside()[kindAndName(d)] {
		around.suspect, around.likely = true, true
	}
	if !around.suspect {
		return false
	}
	if template, isWorkload := podTemplate(d, kind); isWorkload {
		return isPartialWorkload(d, template)
	}
	return around.likely
}

func podTemplate(d *manifest.Document, kind string) (template ast.Value, isWorkload bool) {
	switch kind {
	case "Pod":
		return d.Object, true
	case "CronJob":
		return lookUp(d.Object, "spec", "jobTemplate", "spec", "template"), true
	case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job":
		return lookUp(d.Object, "spec", "template"), true
	}
	return nil, false
}

// isPartialWorkload asks for more than one slip: a workload that only lacks its selector, or an image, is at fault.
func isPartialWorkload(d *manifest.Document, template ast.Value) bool {
	if has(d, "spec", "selector") {
		return false
	}
	containers, _ := lookUp(template, "spec", "containers").(*ast.Array)
	if containers == nil || containers.Until(func(c *ast.Term) bool { return lookUp(c.Value, "image") == nil }) {
		return true
	}
	switch d.Text("kind") {
	case "Pod":
		return false
	case "Job", "CronJob":
		return lookUp(template, "spec", "restartPolicy") == nil
	}
	return lookUp(template, "metadata", "labels") == nil
}

// hasMergeDirective looks for the keys that only a strategic-merge patch has. Custom resources may carry patches
// as data, so it heeds only the kinds whose groups are Kubernetes' own, and the root of others.
func hasMergeDirective(d *manifest.Document) bool {
	if bytes.IndexByte(d.Raw(), '$') < 0 {
		return false
	}
	if isThirdParty(d.Group()) {
		return has(d, "$patch")
	}
	return holdsDirective(d.Object)
}

func holdsDirective(value ast.Value) bool {
	switch value := value.(type) {
	case *ast.Array:
		return value.Until(func(item *ast.Term) bool { return holdsDirective(item.Value) })
	case ast.Object:
		return value.Until(func(key, child *ast.Term) bool {
			name, _ := key.Value.(ast.String)
			directive, _, _ := strings.Cut(string(name), "/")
			return slices.Contains([]string{"$patch", "$retainKeys", "$setElementOrder", "$deleteFromPrimitiveList"}, directive) ||
				holdsDirective(child.Value)
		})
	}
	return false
}
