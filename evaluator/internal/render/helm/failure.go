package helm

import (
	"bytes"
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// failure is an error of the engine, taken apart.
type failure struct {
	template string
	line     int
	// cause may quote values.
	cause string
	// isSyntax and isDemand tell a template that does not parse, and one that called required or fail.
	isSyntax, isDemand bool
}

var errorPlace = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:parse|execution) error at \(|template: )?(.+?):(\d+)(?::\d+)?\)?:?`)
})

func explain(message string) failure {
	f := failure{
		isSyntax: strings.HasPrefix(message, "parse error"),
		isDemand: strings.HasPrefix(message, "execution error at"),
	}
	if parts := errorPlace().FindStringSubmatch(message); parts != nil {
		f.template, message = parts[1], message[len(parts[0]):]
		f.line, _ = strconv.Atoi(parts[2])
	}
	// Of a chain of includes, the last link has the cause.
	if last := strings.LastIndex(message, `" at <`); last >= 0 && !f.isDemand {
		message = message[last+len(`" at `):]
	}
	f.cause = strings.TrimSpace(message)
	return f
}

// want gives the reason where a template fails for want of something that is not in the tree.
func (one *release) want(ctx context.Context, f failure, templates *templateSet) (reason string, ok bool) {
	lacksTemplate := strings.Contains(f.cause, "no template") || strings.Contains(f.cause, "not defined")
	hasDefaultsAlone := len(one.set.Layers)+len(one.Overrides.Layers) == 0
	switch {
	case f.isSyntax:
		return "", false
	case f.isDemand && !one.Exact && !one.isVersionGuard(ctx, f, templates):
		return "the chart needs a value, which --values or --set can give", true
	case one.incomplete && !f.isDemand || len(templates.failed) > 0 && lacksTemplate:
		return "the template needs a part of the chart that is missing", true
	case lacksTemplate:
		return "", false
	case one.Exact:
		return "the template asks the cluster for something that the tree does not show", templates.asksCluster(f)
	case !f.isDemand && hasDefaultsAlone && (len(one.Values) == 0 || one.rendersWithOtherValues(ctx, f)):
		return "the template fails with the default values alone", true
	}
	return "", false
}

// asksCluster reports whether the template, or the one that holds its message, looks up objects or APIs.
func (s *templateSet) asksCluster(f failure) bool {
	words := []byte(f.cause[:min(len(f.cause), 24)])
	for name, t := range s.all {
		if (name == f.template || bytes.Contains(t.file.Data, words)) &&
			(bytes.Contains(t.file.Data, []byte("lookup ")) || bytes.Contains(t.file.Data, []byte(".APIVersions"))) {
			return true
		}
	}
	return false
}

// isVersionGuard reports whether the template stops only because of the release of Kubernetes.
func (one *release) isVersionGuard(ctx context.Context, f failure, templates *templateSet) bool {
	if !slices.ContainsFunc(append([]string{f.template}, templates.sharedNames()...), func(name string) bool {
		return templates.all[name].file != nil && bytes.Contains(templates.all[name].file.Data, []byte("KubeVersion"))
	}) {
		return false
	}
	actual := one.top["Capabilities"]
	defer func() { one.top["Capabilities"] = actual }()
	return slices.ContainsFunc([]string{"v1.999.0", "v1.30.99", "v1.24.99", "v1.16.99"}, func(version string) bool {
		one.top["Capabilities"] = Cluster{Version: version, APIs: one.Cluster.APIs}.capabilities()
		return templates.getsPast(ctx, one, f)
	})
}

// rendersWithOtherValues reports whether one of the values files that come with the chart has what the template lacks.
func (one *release) rendersWithOtherValues(ctx context.Context, f failure) bool {
	return slices.ContainsFunc(valuesBeside(one.books.Files, one.Path, one.Chart, isOtherValues), func(set Values) bool {
		other := &release{job: one.job, books: one.books, set: set}
		return other.prepare(ctx) && templatesOf(other.Chart).getsPast(ctx, other, f)
	})
}

// getsPast reports whether the template of a failure no longer fails in that way.
func (s *templateSet) getsPast(ctx context.Context, one *release, f failure) bool {
	if _, isKnown := s.all[f.template]; !isKnown {
		return false
	}
	failed := s.failed
	s.failed = maps.Clone(failed)
	defer func() { s.failed = failed }()
	for {
		_, err := s.run(ctx, one, []string{f.template})
		if err == nil {
			return true
		}
		// Another template that this one needs may fail first.
		again := explain(err.Error())
		if _, isKnown := s.all[again.template]; again.template == f.template || !isKnown || s.failed[again.template] {
			return again.template == f.template && again.line != f.line && !f.isDemand
		}
		s.failed[again.template] = true
	}
}
