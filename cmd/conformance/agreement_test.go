package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdpolicy/crdpolicy/internal/probes"
)

const corpus = "../../testdata/conformance"

func loadCorpus(t *testing.T) []*probes.Probe {
	t.Helper()
	sets, err := probes.Load(corpus)
	if err != nil {
		t.Fatal(err)
	}
	return choose(sets, regexp.MustCompile(""))
}

func loadKnown(t *testing.T) map[string]probes.Releases {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(corpus, "known.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	var entries []struct {
		Cause     string            `json:"cause"`
		Documents map[string]string `json:"documents"`
	}
	if err := yaml.UnmarshalStrict(text, &entries); err != nil {
		t.Fatal(err)
	}
	known := map[string]probes.Releases{}
	for _, entry := range entries {
		for id, on := range entry.Documents {
			var releases probes.Releases
			if err := releases.UnmarshalText([]byte(on)); err != nil || entry.Cause == "" || known[id] != nil {
				t.Fatalf("known.yaml: %s needs one entry, with a cause and quoted releases (%v)", id, err)
			}
			known[id] = releases
		}
	}
	return known
}

func TestAgreesWithRealServers(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	known := loadKnown(t)
	all, err := compare(t.Context(), loadCorpus(t), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range disagreements(all) {
		if listed := known[d.id]; listed == nil {
			t.Error(d)
		} else if !slices.Equal(listed, d.releases) {
			t.Errorf("%s; known.yaml has it on %s", d, listed)
		}
		delete(known, d.id)
	}
	for id := range known {
		t.Errorf("%s now agrees; take it out of known.yaml", id)
	}
}

func TestEveryDocumentWasPutToAServer(t *testing.T) {
	for _, probe := range loadCorpus(t) {
		releases := recorded([]*probes.Probe{probe})
		if len(releases) == 0 || slices.ContainsFunc(releases, func(minor int) bool { return !answered(probe, minor) }) {
			t.Errorf("%s lacks verdicts; see docs/conformance.md", probe.Name)
		}
	}
}
