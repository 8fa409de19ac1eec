package evaluator

import (
	"context"
	"errors"
	"slices"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/fix"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

// Fixes is what Fix would change, and what it leaves. Its JSON form is the output of `fix -o json`.
type Fixes struct {
	SchemaVersion int         `json:"schemaVersion"`
	Files         []FixedFile `json:"files"`
	Mended        []Mend      `json:"mended"`
	Left          []Mend      `json:"left"`
	// Remaining is what Eval reports once the files are written.
	Remaining *result.Report `json:"remaining"`

	write func() error
}

// FixedFile is a file that the mends change.
type FixedFile struct {
	Path string `json:"path"`
	// Diff is a unified diff. It is empty if it would show a Secret.
	Diff string `json:"diff"`
	// Generated says that a tool made the file, and will undo the change unless the tool is changed too.
	Generated bool `json:"generated"`
}

// Mend is a change to one object, made or not.
type Mend struct {
	// File, Line and Object tell the object as it was.
	File   string        `json:"file"`
	Line   int           `json:"line"`
	Object result.Object `json:"object"`
	// Change says what the mend does. It is empty where none exists.
	Change string `json:"change"`
	// Notes say what the change costs.
	Notes []string `json:"notes,omitempty"`
	// Reason says why the object is left as it is.
	Reason string `json:"reason,omitempty"`
}

// Write stores the mended files, all of them or none, and keeps their owners, modes and links.
// It fails if one is read-only, or has changed since Fix read it.
func (f *Fixes) Write() error {
	if f.write == nil {
		return errors.New("only what Fix returned can be written")
	}
	return f.write()
}

// Fix mends the findings that it can mend without changing behaviour or bringing an error on any target.
// It writes nothing until Write is called.
func Fix(ctx context.Context, options Options) (fixes *Fixes, err error) {
	options.From = ""
	c, err := Open(options)
	if err != nil {
		return nil, err
	}
	s := c.begin(Input{})
	defer c.end(s, &err)
	switch paths := s.Reading.Paths; {
	case len(paths) == 0:
		return nil, errors.New("nothing to fix: name a path, such as . for this folder")
	case slices.Contains(paths, "-"):
		return nil, errors.New("fix edits files, and cannot take standard input")
	}

	done, err := fix.Run(ctx, s)
	if err != nil {
		return nil, err
	}
	fixes = &Fixes{
		SchemaVersion: result.SchemaVersion, Files: []FixedFile{}, Mended: []Mend{}, Left: []Mend{},
		Remaining: done.Report, write: done.Write,
	}
	for _, file := range done.Files {
		fixes.Files = append(fixes.Files, FixedFile(file))
	}
	for _, outcome := range done.Outcomes {
		if outcome.Reason == "" {
			fixes.Mended = append(fixes.Mended, Mend(outcome))
		} else {
			fixes.Left = append(fixes.Left, Mend(outcome))
		}
	}

	baseline, err := c.loadBaseline()
	if err == nil && baseline != nil {
		fixes.Remaining.Violations, _ = baseline.Filter(fixes.Remaining.Violations, nil)
	}
	fixes.Remaining.Settle()
	return fixes, err
}
