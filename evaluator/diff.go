package evaluator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/change"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/pipeline"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/source"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// DiffOptions says which CRDs to compare. Of the Options, Paths, CRDs, Changed, From and the baseline do not apply.
type DiffOptions struct {
	Options
	// Old and New are each a file, a folder, "-" for Stdin, or a path in a git revision such as "main:config/crd".
	Old, New string
	// Objects are files and folders of existing resources, to check against the new CRDs.
	Objects []string
}

// Diff reports what would break if the new CRDs replaced the old ones. An error means that it could not tell.
func Diff(ctx context.Context, options DiffOptions) (report *result.Report, err error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	options.Paths, options.Changed = slices.Concat([]string{options.Old, options.New}, options.Objects), false
	s, err := openSession(ctx, options.Options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.close()) }()

	d := &diffRun{session: s, judges: map[*target.Target]change.Judge{}}
	if err := d.read(ctx, options.Old, options.New); err != nil {
		return nil, err
	}
	job, err := d.objectsJob(ctx, options.Objects)
	if err != nil {
		return nil, err
	}
	changes, err := d.compare(ctx, job)
	if err != nil {
		return nil, err
	}
	if report, err = s.run(ctx, keepingResourceFindings(job)); err != nil {
		return nil, err
	}
	if len(options.Objects) > 0 && report.Summary.Objects == 0 {
		report.Notices = append(report.Notices, "no resource of the new CRDs in "+strings.Join(options.Objects, ", "))
	}
	addReport(report, changes)
	return report, nil
}

func (o DiffOptions) check() error {
	paths := slices.Concat([]string{o.Old, o.New}, o.Objects)
	switch first := slices.Index(paths, "-"); {
	case o.Old == "" || o.New == "":
		return errors.New("diff needs two paths: the old CRDs and the new ones")
	case first >= 0 && slices.Contains(paths[first+1:], "-"):
		return errors.New("standard input can stand for only one of the paths")
	default:
		return nil
	}
}

// diffRun is one run of Diff.
type diffRun struct {
	*session
	judges map[*target.Target]change.Judge
}

// read loads both sides for each target.
func (d *diffRun) read(ctx context.Context, oldPath, newPath string) error {
	before, err := d.readSide(ctx, oldPath)
	if err != nil {
		return err
	}
	after, err := d.readSide(ctx, newPath)
	if err != nil {
		return err
	}
	empty := true
	for _, t := range d.targets {
		judge := change.Judge{Engine: d.engine, Target: t}
		if judge.Old, err = before.On(ctx, t); err != nil {
			return err
		}
		if judge.New, err = after.On(ctx, t); err != nil {
			return err
		}
		d.judges[t], empty = judge, empty && judge.Old.Empty() && judge.New.Empty()
	}
	if empty {
		return fmt.Errorf("no CRD in %s or %s", oldPath, newPath)
	}
	return nil
}

func (d *diffRun) readSide(ctx context.Context, path string) (*change.Side, error) {
	opened, err := d.openPath(ctx, path)
	if err != nil {
		return nil, err
	}
	return change.Read(ctx, opened.Units())
}

// openPath ignores no path of the settings: they cannot apply to a revision, and a CRD left out on one side would look removed.
func (d *diffRun) openPath(ctx context.Context, path string) (*source.Source, error) {
	o := d.options
	options := source.Options{Paths: []string{path}, Stdin: o.Stdin, Values: o.Values, Set: o.Set, APIVersions: o.APIVersions}
	if !source.IsRevision(path) {
		return d.open(ctx, options)
	}
	opened, err := source.Revision(ctx, path, options)
	if err == nil {
		d.sources = append(d.sources, opened)
	}
	return opened, err
}

// compare judges the change on each target. The job's Keep applies the settings to the findings.
func (d *diffRun) compare(ctx context.Context, job pipeline.Job) (*result.Report, error) {
	report, files := &result.Report{}, map[string]bool{}
	for _, t := range d.targets {
		judge := d.judges[t]
		pairs := change.Pairs(judge.Old.CRDs, judge.New.CRDs)
		verdicts, err := judge.Verdicts(ctx, pairs)
		if err != nil {
			return nil, err
		}
		for _, verdict := range verdicts {
			files[verdict.Document.File] = true
			for _, finding := range verdict.Findings {
				if v := finding.Violation(t.Name, verdict.Document); job.Keep == nil || job.Keep(&v, &finding, verdict.Document, t) {
					report.Violations = append(report.Violations, v)
				}
			}
		}
		for _, unbuilt := range slices.Concat(judge.Old.Unbuilt, judge.New.Unbuilt) {
			unbuilt.Bundle = t.Name
			report.Unchecked = append(report.Unchecked, unbuilt)
		}
		report.Notices = append(report.Notices, unpairedNotices(judge.Old, pairs)...)
		report.Summary.Objects = max(report.Summary.Objects, len(pairs))
	}
	slices.Sort(report.Notices)
	report.Notices, report.Summary.Files = slices.Compact(report.Notices), len(files)
	return report, nil
}

// unpairedNotices tells of what was not compared with anything, where that may not be meant.
func unpairedNotices(old change.Content, pairs []change.Pair) []string {
	if old.Empty() {
		return []string{"the old side has no CRD, so each new one is checked as a first install"}
	}
	var notices []string
	for _, pair := range pairs {
		if !pair.Spare {
			continue
		}
		crd := pair.Subject().Document
		notices = append(notices, fmt.Sprintf("%s:%d: this edition of %s has no counterpart on the other side, and was not compared",
			crd.File, crd.Line, crd.Text("metadata", "name")))
	}
	return notices
}

// addReport adds the findings about the CRDs to those about the objects.
func addReport(report, changes *result.Report) {
	report.Violations = append(report.Violations, changes.Violations...)
	report.Unchecked = append(report.Unchecked, changes.Unchecked...)
	report.Notices = append(report.Notices, changes.Notices...)
	report.Summary.Files += changes.Summary.Files
	report.Summary.Objects += changes.Summary.Objects
	report.Summary.Judged += changes.Summary.Objects
	report.Settle()
	// Several overlays may build the same text.
	report.Violations = slices.CompactFunc(report.Violations, func(a, b result.Violation) bool {
		a.Origin = b.Origin
		return a == b
	})
	report.Unchecked = slices.Compact(report.Unchecked)
	report.Settle()
}
