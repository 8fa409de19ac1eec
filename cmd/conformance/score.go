package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/internal/probes"
)

const tableHead = `| Probes | Releases | Not served, caught | Refused, caught | Loses a field, caught | Deprecated, caught | Accepted, false alarms |
| --- | ---: | ---: | ---: | ---: | ---: | ---: |
`

var tableRows = []struct {
	family probes.Family
	title  string
}{
	{probes.Definition, "CRDs"},
	{probes.Resource, "Custom resources"},
	{probes.Builtin, "Built-in objects"},
	{probes.Update, "Updates, applied both ways"},
	{probes.Admission, "Admission"},
}

func score(ctx context.Context, chosen []*probes.Probe, releases probes.Releases, show bool, out io.Writer) error {
	all, err := compare(ctx, chosen, releases)
	if err != nil {
		return err
	}
	text := table(all)
	if show {
		for _, d := range disagreements(all) {
			text += fmt.Sprintln(d)
		}
	}
	_, err = io.WriteString(out, text)
	return err
}

// table counts a document once for each release.
func table(all []comparison) string {
	var text strings.Builder
	text.WriteString(tableHead)
	for _, row := range tableRows {
		var total, faults [measures]int
		releases := map[int]bool{}
		for _, c := range all {
			if c.document.Family == row.family {
				releases[c.minor] = true
				total[c.measure]++
				if c.fault != "" {
					faults[c.measure]++
				}
			}
		}
		if len(releases) == 0 {
			continue
		}
		fmt.Fprintf(&text, "| %s | %d |", row.title, len(releases))
		for m := range acceptedLeftAlone {
			fmt.Fprintf(&text, " %d of %d |", total[m]-faults[m], total[m])
		}
		fmt.Fprintf(&text, " %d of %d |\n", faults[acceptedLeftAlone], total[acceptedLeftAlone])
	}
	return text.String()
}

// disagreement is a document on which crdpolicy and some servers differ. The fault is that on the newest.
type disagreement struct {
	id       string
	releases probes.Releases
	fault    string
}

func (d *disagreement) String() string {
	return fmt.Sprintf("%s on %s: %q", d.id, d.releases, d.fault)
}

func disagreements(all []comparison) []*disagreement {
	byID := map[string]*disagreement{}
	for _, c := range all {
		if c.fault == "" {
			continue
		}
		id := c.document.ID
		if byID[id] == nil {
			byID[id] = &disagreement{id: id}
		}
		byID[id].releases, byID[id].fault = slices.Compact(slices.Sorted(slices.Values(append(byID[id].releases, c.minor)))), c.fault
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b *disagreement) int { return strings.Compare(a.id, b.id) })
}
