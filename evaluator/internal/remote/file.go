package remote

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

var releaseInPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\w+://[^/]+/[^?]*(\d+\.\d+\.\d+|[0-9a-f]{40})`)
})

// file gets a single file, which counts as pinned if its path names a release or a commit.
func (s *Store) file(ctx context.Context, l location) (e entry, err error) {
	if l.folder != "" {
		return inPlace(l.folder)
	}
	address, _, _ := strings.Cut(l.URL, "?")
	if e.Within = path.Base(address); !filepath.IsLocal(e.Within) {
		e.Within = "file"
	}
	e.Pinned = releaseInPath().MatchString(l.URL)
	err = s.web().read(ctx, l.URL, s.web().loginFor(l.URL), func(body io.Reader) error {
		e.Tree, err = s.cache.add(func(t *tree) error { return t.write(e.Within, body) })
		return err
	})
	if status, _ := errors.AsType[statusError](err); status.code == http.StatusNotFound {
		err = missingError("the server has no such file")
	}
	return e, err
}

func inPlace(path string) (entry, error) {
	_, err := os.Stat(path)
	return entry{inPlace: path}, err
}
