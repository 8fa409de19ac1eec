package schema

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestWhichPatternsAreWider(t *testing.T) {
	const wider, unknown = "(wider)", "(unknown)"
	for _, c := range [][3]string{
		{`^[a-z]([-a-z]*[a-z])?$`, `^[a-z]([-a-z_]*[a-z])?$`, wider},
		{`^[a-z]([-a-z_]*[a-z])?$`, `^[a-z]([-a-z]*[a-z])?$`, "a_a"},
		{`^(ms|s)$`, `^(m?s|h)$`, wider},
		{`^[0-9]+$`, `\d`, wider},
		{`[0-9]+`, `^[0-9]+$`, "a0"},
		{`^k$`, `(?i)^K$`, wider},
		{``, `a*`, wider},
		{``, `^.*$`, "\n"},
		{`^a{1,63}$`, `^a{1,253}$`, wider},
		{`a(`, `a`, unknown},
		{`^[ab]*a[ab]{30}$`, `^[abc]*a[ab]{30}$`, unknown},
	} {
		got := unknown
		if change := comparePatterns(c[0], c[1]); change.Wider {
			got = wider
		} else if change.Refused != nil {
			got = *change.Refused
		}
		if got != c[2] {
			t.Errorf("from %s to %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestPatternsCompareAsTheyMatch(t *testing.T) {
	random := dice{rand.New(rand.NewPCG(1, 3))}
	pattern := func() string {
		part := func() string {
			return random.one("a", "b", "[ab]", ".", `\b`, "-", "(a|b-)", "[^a]") + random.one("", "", "*", "?", "+")
		}
		return random.one("", "^") + part() + part() + random.one("", "$")
	}
	texts := []string{""}
	for i := 0; len(texts[i]) < 4; i++ {
		texts = append(texts, texts[i]+"a", texts[i]+"b", texts[i]+"-", texts[i]+"\n")
	}
	for range 300 {
		change := comparePatterns(pattern(), pattern())
		old, current := regexp.MustCompile(change.Old), regexp.MustCompile(change.New)
		lost := func(text string) bool { return old.MatchString(text) && !current.MatchString(text) }
		if change.Wider && slices.ContainsFunc(texts, lost) || !change.Wider && !lost(*change.Refused) {
			t.Fatalf("%+v", change)
		}
	}
}

func TestWhichNewRulesHold(t *testing.T) {
	const (
		kept = `image: {type: string}, size: {type: integer}, tags: {type: array, maxItems: 3, items: {type: integer}}`
		old  = `{type: object, required: [image], properties: {` + kept + `, tier: {type: string, enum: [low, high]}}, RULES}`
		next = `{type: object, properties: {` + kept + `, tier: {type: string, enum: [low, high, top]}, ` +
			`catalog: {type: string}, mode: {type: string, default: strict}}, RULES}`
	)
	for _, c := range []struct {
		before, rule string
		holds        bool
	}{
		{"true", "!(has(self.image) && has(self.catalog))", true},
		{"true", "has(self.image) != has(self.catalog)", true},
		{"true", "self.mode != 'lax' || has(self.catalog)", true},
		{"true", "has(self.catalog) ? self.size > 1 : true", true},
		{"true", "!has(self.tier) || self.tier != 'top' || self.size > 9", true},
		{"true", "self.tier != 'top' || self.size > 9", false},
		{"true", "self.mode == 'lax' || has(self.catalog)", false},
		{"true", "self.catalog != ''", false},
		{"true", "!has(self.size) || self.size > 1", false},
		{"self.size > 1", "self.size > 1 || self.image == 'a'", true},
		{"self.size > 1 && self.tags.all(t, t > 0)", "self.tags.all(t, t > 0)", true},
		{"self.size > 1 || self.image == 'a'", "self.size > 1", false},
		{"true", "self == oldSelf", true},
		{"true", "!has(oldSelf.size) || has(self.size) && self.size >= oldSelf.size", true},
		{"true", "self.size == oldSelf.size", false},
		{"true", "self.image > oldSelf.image", false},
	} {
		edition := func(schema, rule string) *Definition {
			return withField(t, "1.34", strings.Replace(schema, "RULES", rules(rule), 1))
		}
		facts := edition(next, c.rule).ChangeFacts(t.Context(), edition(old, c.before), release("1.34"))
		if changes := itemsAt(facts, "rule_changes"); len(changes) != 1 || flagAt(changes[0], "holds") != c.holds {
			t.Errorf("from %s to %s: %v", c.before, c.rule, facts)
		}
	}
}

func TestAFieldBecomesImmutable(t *testing.T) {
	facts := withField(t, "1.34", `{type: string, `+rules("oldSelf == self")+`}`).ChangeFacts(t.Context(), withField(t, "1.34", `{type: string}`), release("1.34"))
	expect(t, facts, `rule_changes: [{path: [x, x-kubernetes-validations, 0, rule], holds: true, transition: true, immutable: true}]`)
}

func TestWhatTheStoredEditionFails(t *testing.T) {
	current := withField(t, "1.34", `{type: string}`)
	loose := withSpec(t, crdV1beta1, "version: v0\nvalidation: {openAPIV3Schema: {properties: {x: {}}}}")
	expect(t, current.ChangeFacts(t.Context(), loose, release("1.21")), `old_not_structural: true`)
	expect(t, current.ChangeFacts(t.Context(), withField(t, "1.34", `{type: object, default: {a: 1}}`), release("1.34")), `old_unpruned_defaults: true`)
}
