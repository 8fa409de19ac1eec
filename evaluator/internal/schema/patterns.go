package schema

import (
	"fmt"
	"maps"
	"regexp/syntax"
	"slices"
	"unicode"
)

// mostSearchSteps bounds the comparison of two patterns, whose states can grow exponentially.
const mostSearchSteps = 2_000_000

// patternChange is what a new pattern makes of the strings that an old one matched. With neither field, that is not known.
type patternChange struct {
	Old string `json:"old"`
	New string `json:"new"`
	// Wider says that it matches them all.
	Wider bool `json:"wider,omitempty"`
	// Refused is a shortest one that it does not match.
	Refused *string `json:"refused,omitempty"`
}

// comparePatterns runs both patterns side by side over all strings, the shortest first, until no new state turns up.
func comparePatterns(before, after string) patternChange {
	change := patternChange{Old: before, New: after}
	old, current := compilePattern(before), compilePattern(after)
	if old == nil || current == nil {
		return change
	}
	type state struct {
		old, current threads
		last         rune
		text         string
	}
	letters := alphabet(old, current)
	queue, seen, steps := []state{{last: -1}}, map[string]bool{}, 0
	for ; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if s.old.advance(old, s.last, -1).matched && !s.current.advance(current, s.last, -1).matched {
			change.Refused = &s.text
			return change
		}
		for _, letter := range letters {
			if steps += 1 + len(s.old.waiting) + len(s.current.waiting); steps > mostSearchSteps {
				return change
			}
			next := state{s.old.advance(old, s.last, letter), s.current.advance(current, s.last, letter), letter, s.text + string(letter)}
			key := fmt.Sprint(next.old, next.current, syntax.IsWordChar(letter), letter == '\n')
			if !seen[key] && !next.current.matched {
				seen[key], queue = true, append(queue, next)
			}
		}
	}
	change.Wider = true
	return change
}

func compilePattern(pattern string) *syntax.Prog {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	return must(syntax.Compile(parsed.Simplify()))
}

// alphabet gives a character of each range that the programs tell apart, the legible ones first.
func alphabet(programs ...*syntax.Prog) []rune {
	starts := map[rune]bool{0: true, ' ': true, 0xE000: true}
	add := func(low, high rune) { starts[low], starts[high+1] = true, true }
	for _, bounds := range [][2]rune{{'\n', '\n'}, {'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}} {
		add(bounds[0], bounds[1])
	}
	for _, program := range programs {
		for _, inst := range program.Inst {
			for i := 0; i+1 < len(inst.Rune); i += 2 {
				add(inst.Rune[i], inst.Rune[i+1])
			}
			if len(inst.Rune) == 1 {
				add(inst.Rune[0], inst.Rune[0])
				for other := unicode.SimpleFold(inst.Rune[0]); other != inst.Rune[0]; other = unicode.SimpleFold(other) {
					add(other, other)
				}
			}
		}
	}
	delete(starts, unicode.MaxRune+1)
	rank := func(r rune) int { return slices.Index([]bool{unicode.IsLower(r), unicode.IsPrint(r), true}, true) }
	letters := slices.Sorted(maps.Keys(starts))
	slices.SortStableFunc(letters, func(a, b rune) int { return rank(a) - rank(b) })
	return letters
}

// threads is the state of a search that may begin and end anywhere in a string, as the server's does.
type threads struct {
	waiting []uint32
	matched bool
}

// advance takes the next character after the last. Either is -1 at an end of the string.
func (t threads) advance(program *syntax.Prog, last, next rune) threads {
	if t.matched {
		return t
	}
	var after threads
	context, visited := syntax.EmptyOpContext(last, next), map[uint32]bool{}
	for pending := append(slices.Clone(t.waiting), uint32(program.Start)); len(pending) > 0; pending = pending[1:] { //nolint:gosec // an index
		if visited[pending[0]] {
			continue
		}
		visited[pending[0]] = true
		switch inst := &program.Inst[pending[0]]; inst.Op {
		case syntax.InstMatch:
			return threads{matched: true}
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if inst.Arg&^uint32(context) == 0 {
				pending = append(pending, inst.Out)
			}
		case syntax.InstFail:
		default:
			if next >= 0 && inst.MatchRune(next) {
				after.waiting = append(after.waiting, inst.Out)
			}
		}
	}
	slices.Sort(after.waiting)
	after.waiting = slices.Compact(after.waiting)
	return after
}
