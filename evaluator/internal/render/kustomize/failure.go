package kustomize

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

var (
	descent = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:recursed accumulation of|couldn't make target for) path '(.*?)': `)
	})
	// quotations are where kustomize repeats the user's YAML or literals, which says nothing of the cause.
	quotations = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?s)(trouble configuring builtin \\w+ with config: `.*`: | in object .*| in\n.*" +
			`|decoding \[.*\]: |cannot unmarshal !!\w+ .*)`)
	})
	clue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`yaml: line (\d+)|unknown field "(.+?)"|Go struct field \w*\.(\w+)|from '(.+?)'|path: "(.+?)"|inline (patch)|has a (literal)`)
	})
)

// explain finds the innermost kustomization that failed, so that all overlays of a broken base say the same.
// isCertain says that nothing which was left out can be the cause.
func (g *guard) explain(err error) (failure remark, isCertain bool) {
	if g.mistake != nil {
		return *g.mistake, true
	}
	dir, message := g.root, unquote(err.Error())
	if steps := descent().FindAllStringSubmatchIndex(message, -1); steps != nil {
		last := steps[len(steps)-1]
		dir, message = message[last[2]:last[3]], message[last[1]:]
	}
	for _, prefix := range []string{dir, g.job.Repository} {
		message = strings.ReplaceAll(message, prefix+string(filepath.Separator), "")
	}
	failure.Text = g.tidy(message)
	failure.File = filepath.Join(dir, "kustomization.yaml")
	if k := Read(g.host.Files, dir); k != nil {
		failure.File, failure.Line = k.File, k.lineOfCause(causeOf(message))
	}
	return failure, strings.Contains(message, "invalid Kustomization") || strings.Contains(message, "MalformedYAMLError")
}

// unquote undoes the quoting that kustomize gives to the error of a component.
func unquote(message string) string {
	for {
		_, quoted, found := strings.Cut(message, "accumulateDirectory: ")
		inner, err := strconv.Unquote(quoted)
		if !found || err != nil {
			return message
		}
		message = inner
	}
}

// tidy gives the cause in words that hold no secret.
func (g *guard) tidy(message string) string {
	for _, content := range g.read {
		g.public.Manifests(content)
	}
	if a := g.job.Amendment; a != nil {
		for _, patch := range a.Patches {
			g.public.Manifests([]byte(patch.Patch))
		}
	}
	g.read = nil
	return render.OneLine(g.public.Message(causeOf(message)))
}

// causeOf keeps the cause. Kustomize tries each resource as a file and then as a folder, and reports both attempts.
func causeOf(message string) string {
	if _, attempts, found := strings.Cut(message, "accumulation err='"); found {
		asFile, asFolder, _ := strings.Cut(attempts, "': must build at directory")
		if message = asFile; asFolder == "" {
			_, message, _ = strings.Cut(attempts, " is not a file': ")
		}
		if message == "" {
			message = attempts
		}
	}
	for _, step := range []string{"accumulating resources: ", "accumulating components: "} {
		message = strings.TrimPrefix(message, step)
	}
	message, _, _ = strings.Cut(message, ": no matches for Id")
	if before, _, found := strings.Cut(quotations().ReplaceAllString(message, ""), `[patch: "`); found {
		message = before + "an inline patch"
	}
	if strings.Contains(message, "literal sources") {
		message = "a generator has a literal that is not key=value"
	}
	return quotations().ReplaceAllString(message, "")
}

func (k *Kustomization) lineOfCause(cause string) int {
	for _, patch := range patchesOf(&k.spec) {
		for _, d := range manifest.Parse("", 1, []byte(k.patchText(patch))) {
			object := d.Identity()
			if object.Name != "" && strings.Contains(cause, `"`+object.Kind+".") && strings.Contains(cause, "/"+object.Name+".") {
				return k.lineOf(patch)
			}
		}
	}
	parts := clue().FindStringSubmatch(cause)
	if parts == nil {
		return 0
	}
	if line, err := strconv.Atoi(parts[1]); err == nil {
		return line
	}
	return render.LineOf(k.text, strings.Join(parts[2:], ""))
}
