// Package openapi reduces a Kubernetes OpenAPI v2 document to its kinds and the types of their fields.
package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Kind names one kind in one version.
type Kind struct {
	APIVersion string
	Kind       string
}

// Resource is how a server offers a kind.
type Resource struct {
	Type       string `json:"type"` // empty where the document has no definition
	Plural     string `json:"plural"`
	Namespaced bool   `json:"namespaced"`
}

// Types maps a name such as "apps.v1.DeploymentSpec" to the type's fields. No type reaches itself.
type Types map[string]map[string]Shape

// Surface is what one server offers: its kinds, and the types that they reach.
type Surface struct {
	Resources map[Kind]Resource
	Types     Types
}

// Document is a parsed OpenAPI v2 document.
type Document struct {
	Definitions map[string]*schema `json:"definitions"`
	Paths       map[string]struct {
		Get  operation `json:"get"`
		Post operation `json:"post"`
	} `json:"paths"`
	// Resources stands in for Paths in a trimmed document.
	Resources []struct {
		groupVersionKind
		Plural     string `json:"plural"`
		Namespaced bool   `json:"namespaced"`
	} `json:"resources"`
}

type operation struct {
	Action string           `json:"x-kubernetes-action"`
	Kind   groupVersionKind `json:"x-kubernetes-group-version-kind"`
}

type groupVersionKind struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

func (g groupVersionKind) key() Kind {
	return Kind{APIVersion: strings.TrimPrefix(g.Group+"/"+g.Version, "/"), Kind: g.Kind}
}

// Parse reads a document in JSON.
func Parse(data []byte) (*Document, error) {
	var document Document
	if err := json.Unmarshal(data, &document); err != nil {
		return nil, fmt.Errorf("not an OpenAPI v2 document: %w", err)
	}
	if len(document.Definitions) == 0 {
		return nil, errors.New("not an OpenAPI v2 document: it has no definitions")
	}
	return &document, nil
}

// Listed returns the resources that the document lists, without subresources and with no Type.
func (d *Document) Listed() map[Kind]Resource {
	listed := map[Kind]Resource{}
	for _, r := range d.Resources {
		listed[r.key()] = Resource{Plural: r.Plural, Namespaced: r.Namespaced}
	}
	for path, item := range d.Paths {
		collection, namespaced := strings.CutPrefix(afterVersion(path), "namespaces/{namespace}/")
		if collection == "" || strings.Contains(collection, "/") {
			continue
		}
		for _, op := range []operation{item.Get, item.Post} {
			if op.Action == "list" || op.Action == "post" {
				// A namespaced kind can also be listed across namespaces, under a path with none.
				kind := op.Kind.key()
				listed[kind] = Resource{Plural: collection, Namespaced: namespaced || listed[kind].Namespaced}
			}
		}
	}
	return listed
}

// afterVersion returns what follows /api/VERSION/ or /apis/GROUP/VERSION/.
func afterVersion(path string) string {
	parts := 4
	if strings.HasPrefix(path, "/apis/") {
		parts = 5
	}
	if split := strings.SplitN(path, "/", parts); len(split) == parts {
		return split[parts-1]
	}
	return ""
}

// Surface finds the types of the given resources.
func (d *Document) Surface(resources map[Kind]Resource) Surface {
	c := converter{definitions: d.Definitions, types: Types{}, open: map[string]bool{}}
	surface := Surface{Resources: maps.Clone(resources), Types: c.types}
	// Sorted, because the order decides where a cycle is cut.
	for _, name := range slices.Sorted(maps.Keys(d.Definitions)) {
		if d.Definitions[name] == nil {
			continue
		}
		for _, gvk := range d.Definitions[name].Kinds {
			resource, wanted := resources[gvk.key()]
			if !wanted {
				continue
			}
			if shape := c.definition(name); shape.IsStruct() {
				resource.Type = string(shape)
				surface.Resources[gvk.key()] = resource
			}
		}
	}
	return surface
}
