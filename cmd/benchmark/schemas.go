package main

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// bundleData is the part of a built bundle that describes types.
type bundleData struct {
	CRDPolicy struct {
		Target struct {
			APIs  map[string]map[string]struct{ Type string }
			Types map[string]struct {
				Fields map[string]struct{ Type, In string }
			}
		}
	}
}

type schema struct {
	Type       []string           `json:"type,omitempty"`
	Properties map[string]*schema `json:"properties,omitempty"`
	Items      *schema            `json:"items,omitempty"`
	Others     json.RawMessage    `json:"additionalProperties,omitempty"`
}

// writeSchemas writes the types of Kubernetes 1.21 in the form of kubeconform's "standalone-strict" catalogue,
// so that it runs without a network.
func writeSchemas(binary, folder string) error {
	data, err := buildBundle(binary, folder+".tar.gz")
	if err != nil {
		return err
	}
	for apiVersion, kinds := range data.CRDPolicy.Target.APIs {
		group, version := path.Split(apiVersion)
		group, _, _ = strings.Cut(strings.TrimSuffix(group, "/"), ".")
		for kind, api := range kinds {
			if api.Type != "" {
				name := strings.ToLower(strings.Join(strings.Fields(kind+" "+group+" "+version), "-"))
				err = errors.Join(err, writeFile(filepath.Join(folder, name+".json"), string(encode(data.schemaOf(api.Type, "")))))
			}
		}
	}
	return err
}

func buildBundle(binary, file string) (*bundleData, error) {
	if out, err := exec.Command(binary, "bundle", "build", "-b", "k8s-1.21", "--out", file).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	opened, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	unzipped, err := gzip.NewReader(opened)
	if err != nil {
		return nil, err
	}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if err != nil {
			return nil, fmt.Errorf("looking for data.json: %w", err)
		}
		if strings.TrimPrefix(header.Name, "/") == "data.json" {
			data := &bundleData{}
			return data, json.NewDecoder(archive).Decode(data)
		}
	}
}

var scalarTypes = map[string]string{
	"string": "string", "bytes": "string", "time": "string", "boolean": "boolean", "int32": "integer", "int64": "integer",
	"number": "number", "quantity": "string number", "int-or-string": "string integer",
}

func (d *bundleData) schemaOf(name, in string) *schema {
	nullable := func(types string) []string { return append(strings.Fields(types), "null") }
	structure, isStructure := d.CRDPolicy.Target.Types[name]
	switch {
	case in == "list":
		return &schema{Type: nullable("array"), Items: d.schemaOf(name, "")}
	case in == "map":
		return &schema{Type: nullable("object"), Others: encode(d.schemaOf(name, ""))}
	case in == "" && scalarTypes[name] != "":
		return &schema{Type: nullable(scalarTypes[name])}
	case in != "" || !isStructure:
		return &schema{}
	}
	properties := map[string]*schema{}
	for key, field := range structure.Fields {
		properties[key] = d.schemaOf(field.Type, field.In)
	}
	return &schema{Type: nullable("object"), Properties: properties, Others: json.RawMessage("false")}
}

func encode(s *schema) json.RawMessage {
	encoded, _ := json.Marshal(s) // nothing in a schema can fail to encode
	return encoded
}
