package remote

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
)

// location is a source at the place where it is really asked for.
type location struct {
	render.Source
	// folder, if set, is a path on this disk that stands for the URL.
	folder string
	// isMirrored says that the settings, and not the tree, chose the place.
	isMirrored bool
}

var scpAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\w.-]+@[\w.-]+):/?(.*)`) })

// withScheme spells git's "user@host:path" as a URL.
func withScheme(address string) string {
	return scpAddress().ReplaceAllString(address, "ssh://$1/$2")
}

// mirrored applies the mirror with the longest prefix. A prefix ends at a step of the path.
func (s *Store) mirrored(source render.Source) location {
	source.URL = withScheme(source.URL)
	if source.Kind == render.HelmChart && strings.HasPrefix(source.URL, "oci://") {
		// A registry has each chart under a name of its own, which a mirror may name too.
		source.URL = strings.TrimSuffix(source.URL, "/") + "/" + source.Chart
		source.Chart = ""
	}
	var prefix, mirror, rest string
	for from, to := range s.options.Mirrors {
		from = strings.TrimSuffix(withoutUser(withScheme(from)), "/")
		after, matches := strings.CutPrefix(withoutUser(source.URL), from)
		if after == ".git" || after == "/" {
			after = ""
		}
		if matches && (after == "" || strings.ContainsAny(after[:1], "/?")) && len(from) > len(prefix) {
			prefix, mirror, rest = from, withScheme(to), after
		}
	}
	l := location{Source: source, isMirrored: prefix != ""}
	if strings.Contains(mirror, "://") {
		l.URL = strings.TrimSuffix(mirror, "/") + rest
	} else if l.isMirrored {
		rest, _, _ = strings.Cut(rest, "?")
		l.folder = filepath.Join(mirror, filepath.FromSlash(path.Clean("/"+rest)))
	}
	return l
}

// withoutUser takes the user and password out of a URL, which need not parse.
func withoutUser(address string) string {
	scheme, rest, hasScheme := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	if !hasScheme {
		return address
	}
	return scheme + "://" + rest[strings.LastIndexByte(authority, '@')+1:]
}
