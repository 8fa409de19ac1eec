package target

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/crdpolicy/crdpolicy/internal/history"
)

// version is a release, or one patch of it. The zero value is none.
type version struct {
	release history.Release
	patch   int
	exact   bool // whether the patch was given
}

// parseVersion reads "1.11" or "1.11.2".
func parseVersion(text string) (version, error) {
	var v version
	var err error
	minor := text
	if strings.Count(text, ".") == 2 {
		dot := strings.LastIndexByte(text, '.')
		var patch uint64
		patch, err = strconv.ParseUint(text[dot+1:], 10, 16)
		minor, v.patch, v.exact = text[:dot], int(patch), true
	}
	if err == nil {
		v.release, err = history.ParseRelease(minor)
	}
	if err != nil {
		return version{}, fmt.Errorf("%q is not a version such as 1.21 or 1.21.3", text)
	}
	return v, nil
}

// parseReportedVersion also reads what servers and clients print: "v1.29.4-eks-036c24b", "v1.11.0+d4cacc0".
func parseReportedVersion(text string) (version, error) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "v")
	if suffix := strings.IndexAny(text, "-+"); suffix > 0 {
		text = text[:suffix]
	}
	return parseVersion(text)
}

func (v *version) UnmarshalText(text []byte) (err error) {
	*v, err = parseVersion(string(text))
	return err
}

func (v version) String() string {
	if v.exact {
		return v.release.String() + "." + strconv.Itoa(v.patch)
	}
	return v.release.String()
}

// newestPatch is the patch that a version stands for.
func (v version) newestPatch() int {
	if v.exact {
		return v.patch
	}
	return math.MaxInt
}

// period is the first and last version of something. A zero end is open.
type period struct {
	Since version `yaml:"since"`
	Until version `yaml:"until"`
}

func (p period) contains(v version) bool {
	started := v.release > p.Since.release || (v.release == p.Since.release && v.newestPatch() >= p.Since.patch)
	return started && !p.endsBefore(v)
}

func (p period) endsBefore(v version) bool {
	if p.Until.release == 0 {
		return false
	}
	return v.release > p.Until.release || (v.release == p.Until.release && v.newestPatch() > p.Until.newestPatch())
}

// within narrows the period to the part that it shares with other.
func (p period) within(other period) period {
	if other.Since.release > p.Since.release {
		p.Since = other.Since
	}
	if other.Until.release != 0 && (p.Until.release == 0 || other.Until.release < p.Until.release) {
		p.Until = other.Until
	}
	return p
}

func (p period) empty() bool { return p.Until.release != 0 && p.Until.release < p.Since.release }

func (p period) span() Span { return Span{Since: p.Since.String(), Until: p.Until.String()} }

// periodWhere returns the first and last of the releases where holds is true, and whether there is one.
// An end that is also an end of the releases is open.
func periodWhere(releases []history.Release, holds func(history.Release) bool) (p period, found bool) {
	for i, release := range releases {
		if !holds(release) {
			continue
		}
		if !found && i > 0 {
			p.Since.release = release
		}
		found, p.Until.release = true, release
		if i == len(releases)-1 {
			p.Until.release = 0
		}
	}
	return p, found
}

// words completes a sentence: "from 1.28 to 1.32".
func (p period) words() string {
	switch {
	case p.Since == p.Until && p.Since.release != 0:
		return "in " + p.Since.String()
	case p.Until.release == 0:
		return "from " + cmp.Or(p.Since.String(), "the first known release")
	case p.Since.release == 0:
		return "up to " + p.Until.String()
	}
	return "from " + p.Since.String() + " to " + p.Until.String()
}
