// Package report writes a result.Report for people and for CI systems.
// In every format the text of a manifest stays text: no terminal escape, log command or markup in it takes effect.
package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/nearmiss"
)

// Format writes reports in one form. A report that was changed since its run must be settled first.
type Format interface {
	Write(w io.Writer, report *result.Report) error
}

// Options adjusts the formats. The zero value suits a file or a pipe.
type Options struct {
	// Color lets text use terminal colours.
	Color bool
	// Width is the column at which text wraps its sentences; 0 leaves them whole.
	Width int
	// Verbose makes text and markdown list what they would otherwise sum up.
	Verbose bool
	// FailOnWarning and FailOnUnchecked say what the formats for CI mark as a failure besides errors.
	FailOnWarning, FailOnUnchecked bool
	// Version is that of the program, for SARIF.
	Version string
}

// Names lists the formats that New knows.
func Names() []string {
	return []string{"text", "json", "sarif", "junit", "github", "gitlab", "markdown"}
}

// New gives the format of that name.
func New(name string, options Options) (Format, error) {
	switch name {
	case "text":
		return textFormat{options}, nil
	case "json":
		return jsonFormat{}, nil
	case "sarif":
		return sarifFormat{options}, nil
	case "junit":
		return junitFormat{options}, nil
	case "github":
		return githubFormat{options}, nil
	case "gitlab":
		return gitlabFormat{options}, nil
	case "markdown":
		return markdownFormat{options}, nil
	}
	hint := cmp.Or(nearmiss.Hint(name, Names()), "; use one of "+strings.Join(Names(), ", "))
	return nil, fmt.Errorf("unknown format %q%s", name, hint)
}
