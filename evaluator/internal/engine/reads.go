package engine

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// Reads says what a rule looks at, through the libraries too. It is taken from the compiled rule, so it is complete.
type Reads struct {
	// Target holds the paths below host.target, each as far as it is constant. An empty path is all of it.
	Target [][]string
	// Families names the families of visit.nodes, unless AnyFamily.
	Families  []string
	AnyFamily bool
}

// Reads compiles the rules, and tells for each one's id what it reads.
func (c *Catalog) Reads() (map[string]*Reads, error) {
	p, err := c.compile(c.emptyProgram(), c.everyRule(), interpreted)
	if err != nil {
		return nil, err
	}
	byID := make(map[string]*Reads, len(c.Rules))
	for i, rule := range c.Rules {
		byID[rule.ID] = p.reads[i]
	}
	return byID, nil
}

func readsOf(compiler *ast.Compiler, rule *Rule) *Reads {
	targetRef, nodesRef := dataRef(HostPackage+".target"), dataRef(VisitPackage+".nodes")
	reads, seen := &Reads{}, map[*ast.Rule]bool{}

	pending := []ast.Ref{dataRef(rule.Package + ".findings")}
	note := func(ref ast.Ref) bool {
		if ref[0].Equal(ast.DefaultRootDocument) {
			pending = append(pending, ref)
		}
		return false // go on into the reference's own terms
	}
	for ; len(pending) > 0; pending = pending[1:] {
		ref := pending[0]
		if path, ok := below(ref, targetRef); ok && !slices.ContainsFunc(reads.Target, func(p []string) bool { return slices.Equal(p, path) }) {
			reads.Target = append(reads.Target, path)
		}
		if path, ok := below(ref, nodesRef); ok && len(path) == 0 {
			reads.AnyFamily = true
		} else if ok && !slices.Contains(reads.Families, path[0]) {
			reads.Families = append(reads.Families, path[0])
		}
		for _, next := range compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{}) {
			if !seen[next] {
				seen[next] = true
				ast.WalkRefs(next, note)
			}
		}
	}
	return reads
}

// below gives the constant keys that ref takes below root, if it can reach root at all.
func below(ref, root ast.Ref) (keys []string, reaches bool) {
	constant := ref.StringPrefix()
	if !constant.HasPrefix(root) {
		return nil, root.HasPrefix(constant)
	}
	for _, term := range constant[len(root):] {
		keys = append(keys, text(term))
	}
	return keys, true
}
