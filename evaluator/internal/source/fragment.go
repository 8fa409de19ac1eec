package source

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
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
}

// surroundingsOf takes the real paths of the folders that hold a kustomization.
func surroundingsOf(f *file, kustomized map[string]bool) surroundings {
	dir, name := filepath.Split(f.real)
	dir = filepath.Clean(dir)
	if !isCalledPatch(name) && !isCalledPatch(filepath.Base(dir)) {
		return surroundings{suspect: kustomized[dir]}
	}
	if folder := strings.ToLower(filepath.Base(dir)); folder == "patches" || folder == "patch" {
		return surroundings{suspect: true, likely: true}
	}
	return surroundings{suspect: true, likely: kustomized[dir] || kustomized[filepath.Dir(dir)]}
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
	if isThirdParty(groupOf(d.Text("apiVersion"))) {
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
