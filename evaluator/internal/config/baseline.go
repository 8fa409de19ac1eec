package config

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// BaselineVersion is that of the baseline's format.
const BaselineVersion = 1

const maxBaselineSize = 256 << 20

// Baseline holds the violations that a team has accepted for now. It knows them by what they are about, never by line.
type Baseline struct {
	file    string
	root    root
	entries []entry
}

type storedBaseline struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

// entry accepts one violation on each target.
type entry struct {
	File      string          `json:"file"`
	Kind      string          `json:"kind,omitempty"`
	Namespace string          `json:"namespace,omitempty"`
	Name      string          `json:"name,omitempty"`
	Path      string          `json:"path,omitempty"`
	Rule      string          `json:"rule"`
	Severity  result.Severity `json:"severity"`
	// Digest is of the source line. By it an item is known again when it has moved within its list.
	Digest string `json:"digest,omitempty"`
}

type onTarget struct {
	entry
	target string
}

// LoadBaseline reads a baseline. If mayBeNew, a file that is missing or empty is a baseline with nothing in it.
func LoadBaseline(file string, mayBeNew bool) (*Baseline, error) {
	b := &Baseline{file: file, root: newRoot(filepath.Dir(file))}
	text, err := readText(file, maxBaselineSize)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case len(bytes.TrimSpace(text)) == 0 && mayBeNew:
		return b, nil
	case len(bytes.TrimSpace(text)) == 0:
		return nil, fmt.Errorf("the baseline %s is missing or empty; --update-baseline makes it", file)
	}

	var stored storedBaseline
	err = json.Unmarshal(text, &stored)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: not a baseline: %w", file, 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	switch {
	case stored.Version > BaselineVersion:
		return nil, fmt.Errorf("%s: this crdpolicy reads version %d of a baseline, not %d", file, BaselineVersion, stored.Version)
	case err != nil || stored.Version != BaselineVersion || stored.Findings == nil:
		return nil, fmt.Errorf("%s: not a baseline: it must be an object with a version and a list of findings", file)
	}
	b.entries = stored.Findings
	return b, nil
}

// Update replaces what the baseline holds for the paths with the violations of a run on them, and saves it.
// It keeps the entries of other files that still exist. It gives the number of entries.
func (b *Baseline) Update(violations []result.Violation, paths []string) (int, error) {
	counts, most, files := map[onTarget]int{}, map[entry]int{}, map[string]bool{}
	fresh := []entry{}
	for i := range violations {
		e := b.entryOf(&violations[i])
		key := onTarget{e, violations[i].Bundle}
		if counts[key]++; counts[key] > most[e] {
			most[e], fresh = counts[key], append(fresh, e)
		}
		files[e.File] = true
	}
	for _, e := range b.entries {
		if !files[e.File] && !b.root.covers(paths, e.File) && (e.File == "-" || exists(filepath.Join(b.root.dir, e.File))) {
			fresh = append(fresh, e)
		}
	}
	slices.SortFunc(fresh, func(x, y entry) int {
		return cmp.Or(
			cmp.Compare(x.File, y.File), cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Name, y.Name),
			cmp.Compare(x.Path, y.Path), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Severity, y.Severity), cmp.Compare(x.Digest, y.Digest),
		)
	})
	b.entries = fresh
	return len(fresh), b.save()
}

func (b *Baseline) save() error {
	text, err := json.MarshalIndent(storedBaseline{BaselineVersion, b.entries}, "", "  ")
	if err != nil {
		return err
	}
	file, mode := workspace.Disk().RealPath(b.file), fs.FileMode(0o644)
	if info, err := workspace.Disk().Stat(file); err == nil {
		mode = info.Mode().Perm()
	}
	if err := atomicwriter.WriteFile(file, append(text, '\n'), mode); err != nil {
		return fmt.Errorf("writing the baseline %s: %w", b.file, err)
	}
	return nil
}

// Filter gives the violations that the baseline does not hold, and how many of its entries for the paths matched none.
// An entry for an error also accepts a warning, but not the other way round.
func (b *Baseline) Filter(violations []result.Violation, paths []string) (kept []result.Violation, stale int) {
	found := make([]entry, len(violations))
	for i := range violations {
		found[i] = b.entryOf(&violations[i])
	}

	type claim struct {
		entry  int
		target string
	}
	claimed, used, accepted := map[claim]bool{}, make([]bool, len(b.entries)), make([]bool, len(violations))
	// The closest likeness goes first, so that of several violations that are alike the new one is left over.
	for _, likeness := range []func(entry) entry{unchanged, movedInList, edited} {
		index := map[entry][]int{}
		for i, e := range b.entries {
			index[likeness(e)] = append(index[likeness(e)], i)
		}
		// tried counts the candidates that are of no use to the next violation of the same likeness and severity.
		tried := map[onTarget]int{}
		for i, e := range found {
			candidates, key := index[likeness(e)], onTarget{likeness(e), violations[i].Bundle}
			for key.Severity = e.Severity; !accepted[i] && tried[key] < len(candidates); tried[key]++ {
				c := claim{candidates[tried[key]], key.target}
				if !claimed[c] && (b.entries[c.entry].Severity == result.Error || e.Severity != result.Error) {
					claimed[c], used[c.entry], accepted[i] = true, true, true
				}
			}
		}
	}

	for i := range violations {
		if !accepted[i] {
			kept = append(kept, violations[i])
		}
	}
	for i, e := range b.entries {
		if !used[i] && b.root.covers(paths, e.File) {
			stale++
		}
	}
	return kept, stale
}

func unchanged(e entry) entry {
	e.Severity = ""
	return e
}

func movedInList(e entry) entry {
	steps := strings.Split(e.Path, "[")
	for i := range steps {
		steps[i] = strings.TrimLeft(steps[i], "0123456789")
	}
	e.Path, e.Severity = strings.Join(steps, "["), ""
	return e
}

func edited(e entry) entry {
	e.Digest, e.Severity = "", ""
	return e
}

func (b *Baseline) entryOf(v *result.Violation) entry {
	e := entry{
		File: b.root.relative(v.File), Kind: v.Object.Kind, Namespace: v.Object.Namespace, Name: v.Object.Name,
		Path: v.Path, Rule: v.Rule, Severity: v.Severity,
	}
	// A longer line is minified JSON, which says nothing of one item.
	const longestLine = 1000
	if line := strings.Trim(v.Excerpt, "- \t"); line != "" && len(line) <= longestLine {
		sum := sha256.Sum256([]byte(line))
		e.Digest = hex.EncodeToString(sum[:4])
	}
	return e
}
