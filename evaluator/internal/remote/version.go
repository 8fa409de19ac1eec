package remote

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// isExact reports whether a version names one release, and not a range such as 1.2.
func isExact(version string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
	return err == nil
}

// pick chooses as Helm, Flux and Argo CD do: the version of that very name, or else the highest in the range.
func pick(versions []string, wanted string) (string, error) {
	if slices.Contains(versions, wanted) {
		return wanted, nil
	}
	constraint, err := semver.NewConstraint(cmp.Or(wanted, "*"))
	if err != nil {
		return "", missingError(fmt.Sprintf("%q is neither a version nor a range", wanted))
	}
	var parsed semver.Collection
	for _, text := range versions {
		if version, err := semver.NewVersion(text); err == nil {
			parsed = append(parsed, version)
		}
	}
	slices.SortStableFunc(parsed, func(a, b *semver.Version) int { return b.Compare(a) })
	if at := slices.IndexFunc(parsed, constraint.Check); at >= 0 {
		return parsed[at].Original(), nil
	} else if len(parsed) > 0 {
		return "", missingError("there is no such version; the highest is " + parsed[0].Original())
	}
	return "", errNoVersion
}

const errNoVersion = missingError("there is no such version")
