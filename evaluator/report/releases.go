package report

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var products = []string{"Kubernetes", "OpenShift", "kubectl", "oc"}

// titlePattern matches a target or its client as messages name them, such as "Kubernetes 1.11".
var titlePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:` + strings.Join(products, "|") + `) \d+\.\d+(?:\.\d+)?`)
})

// untitled blanks the titles in a sentence, so that its editions for several targets compare equal.
func untitled(sentence string) string {
	// The pattern is slow to fail, and most sentences name no target.
	if !slices.ContainsFunc(products, func(product string) bool { return strings.Contains(sentence, product+" ") }) {
		return sentence
	}
	return titlePattern().ReplaceAllLiteralString(sentence, "\x00")
}

// mergeTitles makes one sentence of editions that differ only in their titles: "Kubernetes 1.22 to 1.25 lacks it".
func mergeTitles(editions []string) string {
	if len(editions) == 1 {
		return editions[0]
	}
	titles := make([][]string, len(editions))
	for i, edition := range editions {
		titles[i] = titlePattern().FindAllString(edition, -1)
	}
	slot := 0
	return titlePattern().ReplaceAllStringFunc(editions[0], func(string) string {
		var names []string
		for _, found := range titles {
			if slot < len(found) {
				names = appendNew(names, found[slot])
			}
		}
		slot++
		return titleRanges(names)
	})
}

// titleRanges gives "Kubernetes 1.9 to 1.11, 1.14 and OpenShift 3.11".
func titleRanges(titles []string) string {
	var parts []string
	previous := ""
	for _, run := range consecutive(titles) {
		product, part, _ := strings.Cut(run[0], " ")
		if product != previous {
			part = run[0]
		}
		if len(run) > 1 {
			part += " to " + strings.TrimPrefix(run[len(run)-1], product+" ")
		}
		parts, previous = append(parts, part), product
	}
	return series(parts)
}

// targetRanges gives "k8s-1.9..k8s-1.11, k8s-1.14", as -b would take it.
func targetRanges(targets []string) string {
	var parts []string
	for _, run := range consecutive(targets) {
		if len(run) == 1 {
			parts = append(parts, run[0])
		} else {
			parts = append(parts, run[0]+".."+run[len(run)-1])
		}
	}
	return strings.Join(parts, ", ")
}

// consecutive cuts names into runs whose last numbers count up by one.
func consecutive(names []string) [][]string {
	var runs [][]string
	start := 0
	for i, name := range names {
		stem, number := splitNumber(name)
		if i+1 == len(names) || names[i+1] != stem+strconv.Itoa(number+1) {
			runs, start = append(runs, names[start:i+1]), i+1
		}
	}
	return runs
}

// splitNumber cuts "k8s-1.11" into "k8s-1." and 11.
func splitNumber(name string) (stem string, number int) {
	stem = strings.TrimRight(name, "0123456789")
	number, _ = strconv.Atoi(name[len(stem):])
	return stem, number
}

// compareReleases orders names by the numbers in them, so that k8s-1.9 comes before k8s-1.10.
func compareReleases(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(a, b string) int {
		if len(a) != len(b) {
			return len(a) - len(b)
		}
		return strings.Compare(a, b)
	})
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
