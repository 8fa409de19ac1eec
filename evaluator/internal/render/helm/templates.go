package helm

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// chartTemplate is a template in the chart that holds it. Aliases of one subchart share their files.
type chartTemplate struct {
	owner *chart.Chart
	file  *common.File
}

// templatesOf gives the templates by the names that the engine knows them by.
func templatesOf(c *chart.Chart) map[string]chartTemplate {
	templates := map[string]chartTemplate{}
	for _, file := range c.Templates {
		templates[path.Join(c.ChartFullPath(), file.Name)] = chartTemplate{c, file}
	}
	for _, subchart := range c.Dependencies() {
		maps.Copy(templates, templatesOf(subchart))
	}
	return templates
}

// silence empties the template rather than remove it, since others include it for a checksum.
func (t chartTemplate) silence() {
	t.owner.Templates = slices.Clone(t.owner.Templates)
	t.owner.Templates[slices.Index(t.owner.Templates, t.file)] = &common.File{Name: t.file.Name}
}

// renderTemplates goes on without each template that fails, since the engine stops at the first.
func (r *renderings) renderTemplates(ctx context.Context, one *release, values common.Values) error {
	templates := templatesOf(one.Chart)
	for {
		texts, err := runEngine(ctx, one.Chart, values)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err == nil {
			for _, name := range slices.Sorted(maps.Keys(texts)) {
				if t, ok := templates[name]; ok && !strings.HasSuffix(name, "NOTES.txt") {
					r.parse(one, one.paths[t.file], texts[name], t.file.Data)
				}
			}
			return nil
		}

		failure := explain(err.Error())
		failed, isKnown := templates[failure.template]
		file := filepath.Join(r.Path, chartutil.ChartfileName)
		if isKnown {
			file = one.paths[failed.file]
		}
		if reason, isWant := one.want(failure); isWant {
			r.leaveUnused(file, reason)
		} else {
			one.output.Fail(file, failure.line, render.BuildFailed, "Helm cannot render it: "+failure.cause)
		}
		if !isKnown || strings.HasPrefix(path.Base(failure.template), "_") {
			return nil
		}
		one.silenced = true
		failed.silence()
		delete(templates, failure.template)
	}
}

// runEngine returns when the context ends, which the engine does not heed.
func runEngine(ctx context.Context, c *chart.Chart, values common.Values) (map[string]string, error) {
	var (
		texts map[string]string
		err   error
		done  = make(chan struct{})
	)
	go func() {
		defer close(done)
		// Without a client and EnableDNS, lookup and getHostByName ask nobody.
		texts, err = engine.Engine{CustomTemplateFuncs: steadyFunctions()}.RenderWithContext(ctx, c, values)
	}()
	select {
	case <-done:
		return texts, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// failure is an error of the engine, taken apart.
type failure struct {
	template string
	line     int
	cause    string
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
	f.cause = render.OneLine(message)
	return f
}

// want gives the reason where a template fails for want of something that its author could not supply.
func (one *release) want(f failure) (reason string, ok bool) {
	lacksTemplate := strings.Contains(f.cause, "no template") || strings.Contains(f.cause, "not defined")
	switch {
	case f.isSyntax:
		return "", false
	case f.isDemand:
		return "the chart needs a value, which --values or --set can give: " + f.cause, true
	case one.incomplete || one.silenced && lacksTemplate:
		return "the template needs a part of the chart that is missing: " + f.cause, true
	case one.expectsValues && !lacksTemplate:
		return "the template fails with the default values alone: " + f.cause, true
	}
	return "", false
}
