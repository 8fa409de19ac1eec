package target

import (
	"regexp"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A misspelt name in a table would switch its check off in silence.
func TestTablesNameOnlyWhatSomeReleaseHas(t *testing.T) {
	c := must(embedded())
	targets := must(Resolve([]string{"k8s-1.9..latest", "openshift-3.11", "openshift-4.22"}, Options{}))
	targets = append(targets, must(Resolve([]string{"k8s-1.9..latest"}, Options{FeatureGates: "AllAlpha=true,AllBeta=true", RuntimeConfig: "api/all=true"}))...)
	fields := map[string]bool{}
	for _, target := range targets {
		for _, typ := range target.Types {
			for name := range typ.Fields {
				fields[typ.Family+"."+name] = true
			}
		}
	}
	checkGate := func(where, gate string) {
		if gate != "" && c.gates.Gates[gate] == nil {
			t.Errorf("%s: no gate %s", where, gate)
		}
	}
	for family, byName := range c.tables.Fields {
		for name, rows := range byName {
			where := family + "." + name
			if !fields[where] {
				t.Errorf("no release has %s", where)
			}
			for _, row := range rows {
				for _, format := range []*string{row.Format, row.KeyFormat} {
					if format != nil && *format != "" && c.tables.Formats[*format].Must == "" {
						t.Errorf("%s: no format %s", where, *format)
					}
				}
				if row.Gate != nil {
					checkGate(where, *row.Gate)
				}
				checkGate(where, row.When)
				checkGate(where, row.Unless)
				for _, value := range row.Enum {
					checkGate(where, value.Gate)
				}
			}
		}
	}
	for _, row := range c.tables.APIs {
		checkGate(row.APIVersion, row.Gate)
	}
	for name, format := range c.tables.Formats {
		for _, pattern := range format.Patterns {
			if _, err := regexp.Compile(pattern); err != nil {
				t.Errorf("format %s: %v", name, err)
			}
		}
	}
}
