package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/probes"
)

// measure is one way to agree with a server.
type measure int

const (
	unservedCaught measure = iota
	invalidCaught
	droppedCaught
	deprecatedCaught
	acceptedLeftAlone
	measures
)

// comparison is one measure of one document on one release.
type comparison struct {
	document *probes.Document
	minor    int
	measure  measure
	// fault is empty where crdpolicy agrees with the server.
	fault string
}

// compare evaluates the probes on the releases, or on all that have a verdict.
func compare(ctx context.Context, chosen []*probes.Probe, releases probes.Releases) (all []comparison, err error) {
	pairs, rest := partition(chosen, probes.Update)
	// What admission reads would hold for the other probes too, were they one tree.
	guarded, rest := partition(rest, probes.Admission)
	for _, group := range [][]*probes.Probe{rest, guarded, pairs} {
		on := recorded(group)
		if releases != nil {
			on = slices.DeleteFunc(on, func(minor int) bool { return !slices.Contains(releases, minor) })
		}
		if len(on) == 0 {
			continue
		}
		compareGroup := compareCreates
		if group[0].Is(probes.Update) {
			compareGroup = compareUpdates
		}
		some, err := compareGroup(ctx, group, on)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	if len(all) == 0 {
		return nil, errors.New("no verdict is recorded for these probes and releases")
	}
	return all, nil
}

func compareCreates(ctx context.Context, chosen []*probes.Probe, releases probes.Releases) (all []comparison, _ error) {
	found, err := evaluate(ctx, chosen, releases)
	if err != nil {
		return nil, err
	}
	for _, probe := range chosen {
		for _, document := range probe.Documents {
			for _, minor := range releases {
				faults := judge(document.Verdicts[minor], document.Family, found[judged{document, bundle(minor)}])
				for _, m := range slices.Sorted(maps.Keys(faults)) {
					all = append(all, comparison{document, minor, m, faults[m]})
				}
			}
		}
	}
	return all, nil
}

func recorded(chosen []*probes.Probe) probes.Releases {
	seen := map[int]probes.Verdict{}
	for _, probe := range chosen {
		for _, document := range probe.Documents {
			maps.Copy(seen, document.Verdicts)
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

func bundle(minor int) string {
	return fmt.Sprintf("k8s-1.%d", minor)
}

type judged struct {
	document *probes.Document
	bundle   string
}

// evaluate runs crdpolicy once. Each probe has a folder to itself, so that none clashes with another.
func evaluate(ctx context.Context, chosen []*probes.Probe, releases probes.Releases) (found map[judged][]result.Violation, err error) {
	dir, err := os.MkdirTemp("", "conformance-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	var options evaluator.Options
	byFile := map[string]*probes.Probe{}
	for _, probe := range chosen {
		file := filepath.Join(dir, probe.Name, "probe.yaml")
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, probe.Text, 0o600)); err != nil {
			return nil, err
		}
		byFile[filepath.ToSlash(file)], options.Paths = probe, append(options.Paths, file)
	}
	for _, minor := range releases {
		options.Targets = append(options.Targets, bundle(minor))
	}
	report, err := evaluator.Eval(ctx, options)
	if err != nil {
		return nil, err
	}
	found = map[judged][]result.Violation{}
	for _, violation := range report.Violations {
		documents := byFile[filepath.ToSlash(violation.File)].Documents
		last := len(documents) - 1
		for last > 0 && documents[last].Line > violation.Line {
			last--
		}
		key := judged{documents[last], violation.Bundle}
		found[key] = append(found[key], violation)
	}
	return found, nil
}

// judge gives each measure that the verdict bears on, with its fault or "".
func judge(verdict probes.Verdict, family probes.Family, found []result.Violation) map[measure]string {
	faults := map[measure]string{}
	expect := func(m measure, effect result.Effect, missed string) {
		faults[m] = "missed: " + missed
		for _, v := range found {
			if v.Effect == effect && (effect != result.Dropped || touches(v.Path, verdict.Dropped)) {
				faults[m] = ""
			}
		}
	}
	switch verdict.Answer {
	case probes.Unserved:
		expect(unservedCaught, result.Rejected, "not served")
	case probes.Invalid:
		expect(invalidCaught, result.Rejected, verdict.Message)
	case probes.Accepted:
		if verdict.Dropped != nil {
			expect(droppedCaught, result.Dropped, "the loss of "+strings.Join(verdict.Dropped, ", "))
		}
		if verdict.Deprecated {
			expect(deprecatedCaught, result.Deprecated, verdict.Message)
		}
		lost := slices.Concat(verdict.Dropped, verdict.Emptied)
		if family == probes.Resource {
			lost = append(lost, "status") // a verdict says nothing of it
		}
		faults[acceptedLeftAlone] = ""
		for _, v := range found {
			if v.Effect == result.Rejected || v.Effect == result.Dropped && !touches(v.Path, lost) {
				faults[acceptedLeftAlone] = fmt.Sprintf("false alarm: %s at %s: %s", v.Rule, v.Path, v.Message)
			}
		}
	}
	return faults
}

var (
	quotedKey = regexp.MustCompile(`\["(.*?)"\]`)
	oneStep   = regexp.MustCompile(`^(\[\d+\])?(\.[^.\[]+)?$`)
)

// touches says whether a finding's path is one of the lost fields, below one, or just above one.
func touches(path string, lost []string) bool {
	path = strings.TrimPrefix(quotedKey.ReplaceAllString(path, ".$1"), ".")
	return slices.ContainsFunc(lost, func(field string) bool {
		rest, above := strings.CutPrefix(field, path)
		return above && oneStep.MatchString(rest) || strings.HasPrefix(path, field+".") || strings.HasPrefix(path, field+"[")
	})
}
