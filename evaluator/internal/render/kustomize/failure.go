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
	// quotations are where kustomize repeats the user's YAML or literals, which may hold secrets.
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
func (s *screen) explain(err error) (failure remark, isCertain bool) {
	if s.mistake != nil {
		return *s.mistake, true
	}
	dir, message := s.root, unquote(err.Error())
	if steps := descent().FindAllStringSubmatchIndex(message, -1); steps != nil {
		last := steps[len(steps)-1]
		dir, message = message[last[2]:last[3]], message[last[1]:]
	}
	for _, prefix := range []string{dir, s.build.Repository} {
		message = strings.ReplaceAll(message, prefix+string(filepath.Separator), "")
	}
	failure.text = tidy(message)
	failure.file = filepath.Join(dir, "kustomization.yaml")
	if k := Read(s.build.Overlay, dir); k != nil {
		failure.file, failure.line = k.File, k.lineOfCause(failure.text)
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

// tidy keeps the cause. Kustomize tries each resource as a file and then as a folder, and reports both attempts.
func tidy(message string) string {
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
	return render.OneLine(quotations().ReplaceAllString(message, ""))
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
