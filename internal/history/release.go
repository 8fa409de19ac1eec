package history

import (
	"fmt"
	"strconv"
	"strings"
)

// Release is a minor release, such as 1.21. Releases compare as numbers, and zero is none.
type Release int

const minorsPerMajor = 1000

// NewRelease returns the release major.minor.
func NewRelease(major, minor int) Release { return Release(major*minorsPerMajor + minor) }

// ParseRelease reads "1.21".
func ParseRelease(text string) (Release, error) {
	first, second, _ := strings.Cut(text, ".")
	major, majorErr := strconv.ParseUint(first, 10, 8)
	minor, minorErr := strconv.ParseUint(second, 10, 8)
	if majorErr != nil || minorErr != nil || major == 0 {
		return 0, fmt.Errorf("%q is not a release such as 1.21", text)
	}
	return NewRelease(int(major), int(minor)), nil
}

// Major returns the number before the dot.
func (r Release) Major() int { return int(r) / minorsPerMajor }

// Minor returns the number after the dot.
func (r Release) Minor() int { return int(r) % minorsPerMajor }

// String returns "1.21", or "" for none.
func (r Release) String() string {
	if r == 0 {
		return ""
	}
	return strconv.Itoa(r.Major()) + "." + strconv.Itoa(r.Minor())
}

// MarshalText implements encoding.TextMarshaler.
func (r Release) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Release) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRelease(string(text))
	return err
}
