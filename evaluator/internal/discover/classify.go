package discover

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/open-policy-agent/opa/v1/ast"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// isManifest reports whether a document that a walk came upon is meant for a cluster. Among manifests, less will do:
// kubectl would stumble over it.
func isManifest(d *manifest.Document, amongManifests bool) bool {
	if d.Object == nil {
		return isBrokenManifest(d, amongManifests)
	}
	apiVersion, kind := d.Text("apiVersion"), d.Text("kind")
	hasBody := has(d, "metadata") || has(d, "spec")
	switch {
	case apiVersion != "" && kind != "":
		return !isConfiguration(d, apiVersion, kind, hasBody)
	case apiVersion != "":
		return hasBody && looksLikeAPIVersion(apiVersion) && !isToolGroup(groupOf(apiVersion))
	case kind != "":
		return (has(d, "metadata") || hasBody && amongManifests) && unicode.IsUpper(rune(kind[0])) && kind != "Kustomization"
	}
	return amongManifests && hasBody || hasBody && hasInAnyCase(d, "apiVersion") && hasInAnyCase(d, "kind") || has(d, "metadata", "name") && (has(d, "apiVersion") || has(d, "kind"))
}

func isBrokenManifest(d *manifest.Document, amongManifests bool) bool {
	switch {
	case amongManifests:
		return true
	case d.Problems[0].Cause == manifest.NotAnObject:
		return false
	case strings.EqualFold(filepath.Ext(d.File), ".json"):
		// The settings of editors are JSON with comments, and some have a "kind".
		return bytes.Contains(d.Raw(), []byte("apiVersion")) ||
			bytes.Contains(d.Raw(), []byte("metadata")) && manifest.MentionsManifest(d.Raw())
	}
	return manifest.MentionsManifest(d.Raw())
}

// isConfiguration reports whether a typed document is a program's configuration file.
func isConfiguration(d *manifest.Document, apiVersion, kind string, hasBody bool) bool {
	group := groupOf(apiVersion)
	if local := d.Text("metadata", "annotations", "config.kubernetes.io/local-config"); local != "" && local != "false" {
		return true
	}
	if group == "" {
		return apiVersion == "builtin" || !hasBody && !looksLikeAPIVersion(apiVersion) ||
			slices.Contains([]string{"Config", "EncryptionConfig", "Policy", "Status"}, kind)
	}
	// An object of a cluster needs a name. A third party's kind with neither that nor a spec is no attempt at one.
	return isToolGroup(group) || !hasBody && isThirdParty(group) || kind == "ConversionReview" ||
		group == "argoproj.io" && kind == "ConfigManagementPlugin"
}

func isThirdParty(group string) bool {
	return strings.Contains(group, ".") && !scheme.Scheme.IsGroupRegistered(group)
}

// isToolGroup reports whether no server serves the API group, because a program reads its kinds from files.
func isToolGroup(group string) bool {
	switch group {
	case "abac.authorization.kubernetes.io", "admission.k8s.io", "apiserver.k8s.io", "audit.k8s.io",
		"client.authentication.k8s.io", "componentconfig", "config.k8s.io", "config.kubernetes.io",
		"controller-runtime.sigs.k8s.io", "eventratelimit.admission.k8s.io", "kubeadm.k8s.io", "meta.k8s.io",
		"kind.sigs.k8s.io", "kind.x-k8s.io", "k3d.io", "ctlptl.dev", "eksctl.io", "kpt.dev", "skaffold",
		"backstage.io", "chainsaw.kyverno.io", "cli.kyverno.io", "kuttl.dev", "test.gatekeeper.sh",
		"krew.googlecontainertools.github.com", "scorecard.operatorframework.io", "vendir.k14s.io", "kbld.k14s.io":
		return true
	}
	return strings.HasSuffix(group, ".config.k8s.io")
}

func groupOf(apiVersion string) string {
	if group, _, found := strings.Cut(apiVersion, "/"); found {
		return group
	}
	return ""
}

func looksLikeAPIVersion(text string) bool {
	version := text[strings.LastIndexByte(text, '/')+1:]
	return len(version) > 1 && version[0] == 'v' && unicode.IsDigit(rune(version[1]))
}

func hasInAnyCase(d *manifest.Document, name string) bool {
	return d.Object.Until(func(key, _ *ast.Term) bool {
		written, _ := key.Value.(ast.String)
		return strings.EqualFold(string(written), name)
	})
}

// has reports whether the keys lead to a value.
func has(d *manifest.Document, keys ...string) bool {
	return lookUp(d.Object, keys...) != nil
}

// lookUp gives the value under the keys, or nil where it is missing or null.
func lookUp(value ast.Value, keys ...string) ast.Value {
	value = manifest.ValueAt(value, keys...)
	if _, isNull := value.(ast.Null); isNull {
		return nil
	}
	return value
}
