package helm

import (
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// lineMap leads from rendered lines to the template's. The engine keeps no such record, so a line is given only
// where its text, or its indentation and key, leave no doubt.
type lineMap struct {
	rendered               []string
	inRendered, inTemplate map[string][]int
}

func newLineMap(rendered, template string) *lineMap {
	m := &lineMap{rendered: strings.Split(rendered, "\n")}
	m.inRendered, m.inTemplate = indexLines(m.rendered), indexLines(strings.Split(template, "\n"))
	return m
}

func indexLines(lines []string) map[string][]int {
	index := map[string][]int{}
	for i, line := range lines {
		for _, mark := range marksOf(line) {
			index[mark] = append(index[mark], i)
		}
	}
	return index
}

// marksOf gives what a line is known by: all of it, and its start up to the key's colon.
func marksOf(line string) []string {
	line = strings.TrimRight(line, " \r")
	if key, _, found := strings.Cut(line, ":"); found {
		return []string{line + "\n", key}
	}
	return []string{line + "\n"}
}

func (m *lineMap) move(at manifest.Position) manifest.Position {
	moved := manifest.Position{Comments: at.Comments}
	if at.Line < 1 || at.Line > len(m.rendered) {
		return moved
	}
	for _, mark := range marksOf(m.rendered[at.Line-1]) {
		if i, found := counterpart(at.Line-1, m.inRendered[mark], m.inTemplate[mark]); found {
			moved.Line, moved.Column = i+1, at.Column
			// The rendered line is the one at fault, and is already withheld where it could hold a secret.
			moved.Text = at.Text
			break
		}
	}
	return moved
}

// counterpart takes the only candidate, or pairs them in order where both sides have as many.
func counterpart(line int, alike, candidates []int) (int, bool) {
	if len(candidates) == 1 {
		return candidates[0], true
	}
	if rank, found := slices.BinarySearch(alike, line); found && len(alike) == len(candidates) {
		return candidates[rank], true
	}
	return 0, false
}
