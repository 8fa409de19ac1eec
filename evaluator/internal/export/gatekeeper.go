package export

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/engine"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

const (
	templateEntry = hosts + "gatekeeper.template"
	// applyLimit is what an object's annotations may hold, less a margin. kubectl apply keeps a copy of the object there.
	applyLimit = 256<<10 - 4<<10
)

// GatekeeperOptions says how the Constraints act.
type GatekeeperOptions struct {
	// Action is what an error leads to: deny, which is the default, warn or dryrun.
	Action string
	// ExcludedNamespaces may each begin or end with "*".
	ExcludedNamespaces []string
	// AllowIgnore lets an object's crdpolicy.io/ignore annotation silence rules.
	AllowIgnore bool
}

// File is one ConstraintTemplate or Constraint. Its text begins with "---", so that files can be joined.
type File struct {
	// Path is such as "templates/k8s-1.21-workloads.yaml" or "constraints/k8s-1.21-workloads-errors.yaml".
	Path string
	Text []byte
}

// SameTarget says whether the text is that of a File too, and for the same target.
func (f File) SameTarget(text []byte) bool {
	label := regexp.MustCompile(`(?m)^ +` + regexp.QuoteMeta(targetLabel) + `: .*$`)
	return bytes.HasPrefix(text, []byte(header)) && bytes.Equal(label.Find(text), label.Find(f.Text))
}

type gatekeeper struct {
	GatekeeperOptions
	catalog *engine.Catalog
	target  *target.Target
	reads   map[string]*engine.Reads
	limit   int
	// named lists the kinds of every family but the general one.
	named []string

	templates, constraints []File
}

// Gatekeeper makes the ConstraintTemplates of the target, and then their Constraints.
// The catalog must be a portable one, with the visit in Rego.
func Gatekeeper(catalog *engine.Catalog, t *target.Target, options GatekeeperOptions) ([]File, error) {
	return gatekeeperWithin(applyLimit, catalog, t, options)
}

func gatekeeperWithin(limit int, catalog *engine.Catalog, t *target.Target, options GatekeeperOptions) ([]File, error) {
	options.Action = cmp.Or(options.Action, "deny")
	if err := options.check(); err != nil {
		return nil, err
	}
	reads, err := catalog.Reads()
	if err != nil {
		return nil, err
	}
	g := &gatekeeper{
		GatekeeperOptions: options, target: t, reads: reads, limit: limit,
		catalog: catalog.With(map[string]string{engine.HostPackage: hosts + "gatekeeper.host"}),
	}
	all := families(t)
	for _, f := range all {
		g.named = append(g.named, f.kinds...)
	}
	slices.Sort(g.named)

	for _, f := range all {
		if err := g.export(f); err != nil {
			return nil, fmt.Errorf("the %s template of %s: %w", f.name, t.Name, err)
		}
	}
	return append(g.templates, g.constraints...), nil
}

func (o GatekeeperOptions) check() error {
	if !slices.Contains([]string{"deny", "warn", "dryrun"}, o.Action) {
		return fmt.Errorf("the enforcement action is deny, warn or dryrun, not %q", o.Action)
	}
	namespace := regexp.MustCompile(`^\*?[-a-z0-9]+\*?$`)
	for _, name := range o.ExcludedNamespaces {
		if !namespace.MatchString(name) {
			return fmt.Errorf("cannot exclude %q: a namespace has lower-case letters, digits and hyphens, and * may stand at either end", name)
		}
	}
	return nil
}

func (g *gatekeeper) export(f *family) error {
	rules := slices.DeleteFunc(standalone(g.catalog), func(rule *engine.Rule) bool { return !f.runs(rule, g.target, g.named) })
	sources, err := g.fit(f, rules)
	if err != nil {
		return err
	}
	for i, source := range sources {
		part := f.name
		if i > 0 {
			part += strconv.Itoa(i + 1)
		}
		text, err := document(g.template(part, source))
		if err != nil {
			return err
		}
		g.templates = append(g.templates, File{fmt.Sprintf("templates/%s-%s.yaml", g.slug(), part), text})
		for _, severity := range []result.Severity{result.Error, result.Warning} {
			constraint := g.constraint(part, f, severity)
			if text, err = document(constraint); err != nil {
				return err
			}
			g.constraints = append(g.constraints, File{"constraints/" + constraint.Metadata.Name + ".yaml", text})
		}
	}
	return nil
}

// fit gives the Rego of one template for the rules or, if kubectl could not apply that, of several.
func (g *gatekeeper) fit(f *family, rules []*engine.Rule) ([]regoSource, error) {
	source, err := g.source(f, rules)
	if err != nil {
		return nil, err
	}
	size, err := appliedSize(g.template(f.name, source))
	switch {
	case err != nil:
		return nil, err
	case size <= g.limit:
		return []regoSource{source}, nil
	case len(rules) <= 1:
		return nil, fmt.Errorf("with only %v it has %d bytes, and kubectl apply takes %d", packagesOf(rules), size, g.limit)
	}
	first, err := g.fit(f, rules[:len(rules)/2])
	if err != nil {
		return nil, err
	}
	second, err := g.fit(f, rules[len(rules)/2:])
	return append(first, second...), err
}

func (g *gatekeeper) source(f *family, rules []*engine.Rule) (regoSource, error) {
	source := regoSource{Version: "v1"}
	for _, module := range g.catalog.Modules(append(packagesOf(rules), templateEntry)...) {
		text, err := forGatekeeper(module)
		if err != nil {
			return regoSource{}, err
		}
		if module.Package == templateEntry {
			source.Rego = text
		} else {
			source.Libs = append(source.Libs, text)
		}
	}
	parts, err := g.cut(f, rules)
	if err != nil {
		return regoSource{}, err
	}
	var elsewhere []string
	if f.name == general {
		elsewhere = g.named
	}
	data, err := bundleModule(parts, rules, elsewhere)
	source.Libs = append(source.Libs, data)
	return source, err
}
