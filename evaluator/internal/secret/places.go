package secret

import (
	"regexp"
	"strings"
	"sync"
)

// place says what a part of an object holds.
type place int

const (
	public place = iota
	// schema is a CRD, which names such fields as stringData without holding any.
	schema
	// secretObject, secretMetadata and secretAnnotations are a Secret and those parts of it.
	secretObject
	secretMetadata
	secretAnnotations
	// generator is an item of a kustomization's secretGenerator.
	generator
	// patch is YAML inside a string.
	patch
	// chartValues may end up in a Secret, so only those that are known to be harmless are shown.
	chartValues
	private
)

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// scope is where a walk through an object stands.
type scope struct {
	place place
	// key is the nearest key above.
	key string
	// builds says that the object tells a tool what to render, as a HelmRelease does.
	builds bool
}

// fields gives the text under a key of a map, and whether the key is there.
type fields func(key string) (string, bool)

func (f fields) hasAny(keys ...string) bool {
	for _, key := range keys {
		if _, found := f(key); found {
			return true
		}
	}
	return false
}

// enter gives the scope inside a map. Lists, templates and custom resources wrap Secrets, so any map may be one.
func (s scope) enter(f fields, isRoot bool) scope {
	if s.place != public {
		return s
	}
	kind, _ := f("kind")
	apiVersion, _ := f("apiVersion")
	switch strings.ToLower(kind) {
	case "secret", "secrets", "secretlist":
		// A reference to a Secret has none of these.
		if isRoot || f.hasAny("data", "stringData", "metadata", "items", "<<") {
			s.place = secretObject
		}
	case "secretgenerator":
		s.place = generator
	case "customresourcedefinition":
		if isRoot {
			s.place = schema
		}
	case "helmrelease", "helmchart", "helmchartconfig", "helmchartinflationgenerator", "application", "applicationset",
		"kustomization", "component", "template", "patchtransformer", "patchjson6902transformer", "patchstrategicmergetransformer":
		s.builds = true
	case "configmap":
	case "":
		if isRoot {
			s = untyped(f)
		}
	default:
		// The core group has no other kind with data, so this one is misspelt.
		if isRoot && f.hasAny("data", "stringData") && !strings.Contains(apiVersion, "/") {
			s.place = secretObject
		}
		s.builds = s.builds || strings.HasPrefix(apiVersion, "helm.") || strings.HasPrefix(apiVersion, "kustomize.")
	}
	return s
}

// untyped places a document without a kind. It may be a chart's values, or what a stray "---" cut off a Secret.
func untyped(f fields) scope {
	switch {
	case f.hasAny("data", "stringData"):
		return scope{place: secretObject}
	case f.hasAny("apiVersion", "Kind", "secretGenerator", "configMapGenerator", "bases", "components",
		"patches", "patchesStrategicMerge", "patchesJson6902", "helmCharts", "replacements"):
		return scope{builds: true}
	}
	return scope{place: private}
}

// at gives the scope under a key of the map that was entered.
func (s scope) at(key string) scope {
	s.place, s.key = s.placeAt(key), key
	return s
}

func (s scope) placeAt(key string) place {
	switch s.place {
	case public:
		return s.publicPlaceAt(key)
	case secretObject:
		if key == "metadata" {
			return secretMetadata
		}
		return publicIf(key == "apiVersion" || key == "kind" || key == "type" || key == "immutable")
	case secretMetadata:
		switch key {
		case "annotations":
			return secretAnnotations
		case "name", "generateName", "namespace", "labels", "finalizers", "ownerReferences", "managedFields",
			"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp":
			return public
		}
		return private
	case secretAnnotations:
		// Tools copy the whole object into annotations, under names of their own.
		return publicIf(toolAnnotation().MatchString(key))
	case generator:
		switch key {
		case "apiVersion", "kind", "metadata", "name", "namespace", "type", "behavior", "envs", "env", "files", "options":
			return public
		}
		return private
	case patch:
		if key == "patch" {
			return patch
		}
		return public
	default:
		return s.place
	}
}

func (s scope) publicPlaceAt(key string) place {
	switch key {
	case "stringData", lastApplied:
		return private
	case "secretGenerator":
		return generator
	case "values", "valuesObject", "valuesInline", "valuesContent", "parameters", "set", "substitute":
		if s.builds {
			return chartValues
		}
	case "patch", "patches", "patchesStrategicMerge", "generators", "transformers":
		if s.builds {
			return patch
		}
	}
	return public
}

func publicIf(isPublic bool) place {
	if isPublic {
		return public
	}
	return private
}

var (
	toolAnnotation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(crdpolicy\.io|(meta\.)?helm\.sh|argocd\.argoproj\.io|\w+\.toolkit\.fluxcd\.io|cert-manager\.io)/|^kubernetes\.io/service-account\.`)
	})
	harmlessKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(image|tag|digest|registry|repository|version|name|namespace|type|kind|operator|cpu|memory|size|storage|` +
			`host|hostname|hosts|path|protocol|schedule|enabled|create|replicas|port|storageClass|existingSecret|(fulln|n)ameOverride)$|` +
			`[a-z](Count|Replicas|Port|Policy|Name|Version|Seconds|Percentage|Type|Level)$`)
	})
	secretWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)kind\W+secret|stringData|secretGenerator|literals|/data\b|^\W*data\W*:|\bvalues(Object|Inline)?\b|substitute|last-applied`)
	})
	validKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([-\w.]{1,253}/)?[-\w.]{1,253}$`) })
)

// hides reports whether a scalar is withheld here, whole.
func (s scope) hides(text string) bool {
	switch s.place {
	case public, schema:
		return false
	case patch:
		return secretWord().MatchString(text)
	case chartValues:
		return text != "" && text != "true" && text != "false" && (!harmlessKey().MatchString(s.key) || strings.ContainsAny(text, "\n=:"))
	default:
		return text != ""
	}
}

// hidesKey reports whether a key of the map that was entered may be a value that lost its place, as in {password:VALUE}.
func (s scope) hidesKey(key string, hasValue bool) bool {
	if inner := s.placeAt(key); inner != private && inner != chartValues || s.place == public {
		return false
	}
	if !hasValue {
		return key != "data" && key != "stringData"
	}
	return !validKey().MatchString(key)
}
