// Package probes reads the manifests of testdata/conformance, and what real servers answered to them.
package probes

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// Set is one NAME.txtar, with the NAME.verdicts beside it.
type Set struct {
	Probes []*Probe

	verdictsFile string
}

// Probe is a file of independent objects, or of a CRD followed by its resources.
type Probe struct {
	// Name is that of the set and of the file, such as "crd/scope-v1.yaml".
	Name      string
	Text      []byte
	Documents []*Document
}

// Family is a class of documents that is scored apart.
type Family string

// The families of documents.
const (
	Builtin    Family = "builtin"
	Definition Family = "crd"
	Resource   Family = "cr"
	// Admission and Update are those of the sets "admission" and "updates". A probe of the latter is two documents.
	Admission Family = "admission"
	Update    Family = "updates"
)

// Document is one object of a probe.
type Document struct {
	// ID is the probe's name and the document's number in it, such as "cr/enum-v1.yaml#2".
	ID     string
	Line   int
	Family Family
	Object unstructured.Unstructured
	// Verdicts has an entry for each minor release whose server was asked.
	Verdicts map[int]Verdict
}

// Load reads every set in the folder.
func Load(dir string) ([]*Set, error) {
	archives, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if err != nil {
		return nil, err
	}
	if len(archives) == 0 {
		return nil, fmt.Errorf("no .txtar file in %s", dir)
	}
	sets := make([]*Set, len(archives))
	for i, archive := range archives {
		if sets[i], err = loadSet(archive); err != nil {
			return nil, err
		}
	}
	return sets, nil
}

func loadSet(path string) (*Set, error) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	stem := strings.TrimSuffix(path, ".txtar")
	set, seen := &Set{verdictsFile: stem + ".verdicts"}, map[string]bool{}
	for _, file := range archive.Files {
		if seen[file.Name] || filepath.Base(file.Name) != file.Name || filepath.Ext(file.Name) != ".yaml" {
			return nil, fmt.Errorf("%s: %q must be a name of its own that ends in .yaml, with no folder", path, file.Name)
		}
		seen[file.Name] = true
		probe, err := New(filepath.Base(stem)+"/"+file.Name, file.Data)
		if err != nil {
			return nil, fmt.Errorf("%s: %s:%w", path, file.Name, err)
		}
		set.Probes = append(set.Probes, probe)
	}
	return set, set.readVerdicts()
}

// New reads a probe that has no verdicts yet.
func New(name string, text []byte) (*Probe, error) {
	p := &Probe{Name: name, Text: text}
	err := p.split()
	if err == nil && p.Is(Update) && len(p.Documents) != 2 {
		err = errors.New("1: an update is two documents, the old one and the new one")
	}
	return p, err
}

// Is reports whether the probe begins with a document of the family.
func (p *Probe) Is(family Family) bool {
	return len(p.Documents) > 0 && p.Documents[0].Family == family
}

// split reads the documents as kubectl does, and not with the parser that is on trial.
func (p *Probe) split() error {
	var text []byte
	start := 1
	for i, line := range append(bytes.SplitAfter(p.Text, []byte("\n")), []byte("---")) {
		if !bytes.HasPrefix(line, []byte("---")) {
			text = append(text, line...)
			continue
		}
		if err := p.add(start, text); err != nil {
			return fmt.Errorf("%d: %w", start, err)
		}
		text, start = nil, i+2
	}
	return nil
}

func (p *Probe) add(line int, text []byte) error {
	document := &Document{ID: fmt.Sprintf("%s#%d", p.Name, len(p.Documents)+1), Line: line, Family: Builtin, Verdicts: map[int]Verdict{}}
	if err := yaml.Unmarshal(text, &document.Object.Object); err != nil || document.Object.Object == nil {
		return err
	}
	switch set := Family(filepath.Dir(p.Name)); {
	case set == Admission || set == Update:
		document.Family = set
	case document.Object.GetKind() == "CustomResourceDefinition":
		document.Family = Definition
	case p.Is(Definition):
		document.Family = Resource
	}
	p.Documents = append(p.Documents, document)
	return nil
}
