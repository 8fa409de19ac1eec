package remote

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/internal/nearmiss"
)

// chartIndex is what is needed of a Helm repository's index.yaml. Helm's own reader would link its plugins and getters.
type chartIndex struct {
	Entries map[string][]indexedChart
}

type indexedChart struct {
	Version, Digest string
	URLs            []string
}

func (s *Store) chart(ctx context.Context, l location) (entry, error) {
	switch {
	case l.folder != "" && !exists(filepath.Join(l.folder, "index.yaml")):
		return s.chartInFolder(ctx, l)
	case l.Chart == "" && l.folder != "":
		l.Chart = path.Base(l.URL)
	case l.folder == "" && (l.Chart == "" || strings.HasPrefix(l.URL, "oci://")):
		l.URL, l.Chart = strings.TrimSuffix(strings.TrimSuffix(l.URL, "/")+"/"+l.Chart, "/"), ""
		return s.artifact(ctx, l)
	}
	index, err := s.indexOf(ctx, l)
	if err != nil {
		return entry{}, err
	}
	if len(index.Entries[l.Chart]) == 0 {
		return entry{}, missingError("the repository has no such chart" + nearmiss.Hint(l.Chart, slices.Sorted(maps.Keys(index.Entries))))
	}
	byVersion := map[string]indexedChart{}
	for _, chart := range slices.Backward(index.Entries[l.Chart]) {
		if len(chart.URLs) > 0 {
			byVersion[chart.Version] = chart
		}
	}
	version, err := pick(slices.Sorted(maps.Keys(byVersion)), l.Version)
	if err != nil {
		return entry{}, err
	}
	e, err := s.packagedChart(ctx, l, byVersion[version])
	e.Version, e.Pinned = version, isExact(l.Version)
	return e, err
}

func (s *Store) indexOf(ctx context.Context, l location) (*chartIndex, error) {
	index, err := s.indexes.get(l.URL+l.folder, func() (*chartIndex, error) { return s.readIndex(ctx, l) })
	if errors.Is(err, io.ErrUnexpectedEOF) {
		s.indexes.forget(l.URL + l.folder)
	}
	return index, err
}

func (s *Store) readIndex(ctx context.Context, l location) (index *chartIndex, err error) {
	var text []byte
	if l.folder != "" {
		text, err = os.ReadFile(filepath.Join(l.folder, "index.yaml"))
	} else {
		err = s.web().read(ctx, within(l.URL, "index.yaml"), s.web().loginFor(l.URL), func(body io.Reader) error {
			text, err = io.ReadAll(body)
			return err
		})
	}
	if err == nil && (yaml.Unmarshal(text, &index) != nil || index == nil || index.Entries == nil) {
		err = errors.New("its index.yaml is not that of a Helm repository")
	}
	return index, err
}

// within resolves a reference as Helm does: the repository is a folder, and its query goes along.
func within(repository, reference string) string {
	base, baseErr := url.Parse(repository)
	target, err := url.Parse(reference)
	if baseErr != nil {
		return repository
	} else if err != nil || target.IsAbs() {
		return reference
	}
	target = base.JoinPath("/").ResolveReference(target)
	target.RawQuery = base.RawQuery
	return target.String()
}

func (s *Store) packagedChart(ctx context.Context, repository location, chart indexedChart) (e entry, err error) {
	unpack := func(archive io.Reader) error {
		e.Tree, err = s.cache.add(func(t *tree) error {
			digest := sha256.New()
			if err := t.unpackCompressed(io.TeeReader(archive, digest), withinChart); err != nil {
				return err
			}
			if stated := strings.TrimPrefix(chart.Digest, "sha256:"); stated != "" && stated != hex.EncodeToString(digest.Sum(nil)) {
				return errors.New("the archive does not have the digest that index.yaml states")
			}
			return nil
		})
		return err
	}
	at := location{Source: render.Source{URL: within(repository.URL, chart.URLs[0])}}
	if beside := filepath.Join(repository.folder, path.Base(at.URL)); repository.folder != "" && exists(beside) {
		at = location{folder: beside}
	} else if strings.Contains(chart.URLs[0], "://") || repository.folder != "" {
		at = s.mirrored(at.Source)
	}
	switch {
	case strings.HasPrefix(at.URL, "oci://"):
		at.Kind, at.Version, at.Insecure = render.HelmChart, chart.Version, repository.Insecure
		if colon := strings.LastIndexByte(at.URL, ':'); colon > strings.LastIndexByte(at.URL, '/') {
			at.URL, at.folder = at.URL[:colon], strings.TrimSuffix(at.folder, at.URL[colon:])
		}
		return s.chart(ctx, at)
	case at.folder == "":
		err = s.web().read(ctx, at.URL, s.web().loginFor(repository.URL), unpack)
		return e, err
	}
	archive, err := os.Open(at.folder)
	if err != nil {
		return e, err
	}
	err = errors.Join(unpack(archive), archive.Close())
	return e, err
}

// chartInFolder finds a chart in a mirror that has no index: as archives from helm pull, an OCI layout, or a folder.
func (s *Store) chartInFolder(ctx context.Context, l location) (entry, error) {
	own := filepath.Join(l.folder, filepath.FromSlash(path.Clean("/"+l.Chart)))
	if exists(filepath.Join(own, "oci-layout")) {
		l.folder = own
		return s.artifact(ctx, l)
	}
	archives := map[string]string{}
	for _, dir := range []string{filepath.Dir(own), own} {
		files, _ := os.ReadDir(dir) // Either may be absent.
		for _, file := range files {
			rest, isOwn := strings.CutPrefix(file.Name(), filepath.Base(own)+"-")
			if version, isArchive := strings.CutSuffix(rest, ".tgz"); isOwn && isArchive && isExact(version) {
				archives[version] = filepath.Join(dir, file.Name())
			}
		}
	}
	if len(archives) == 0 {
		for _, dir := range []string{own, l.folder} {
			if exists(filepath.Join(dir, "Chart.yaml")) {
				return inPlace(dir)
			}
		}
		return entry{}, fmt.Errorf("the mirror has no chart at %s", own)
	}
	version, err := pick(slices.Sorted(maps.Keys(archives)), l.Version)
	if err != nil {
		return entry{}, err
	}
	l.folder = filepath.Dir(archives[version])
	e, err := s.packagedChart(ctx, l, indexedChart{URLs: []string{filepath.Base(archives[version])}})
	e.Version = version
	return e, err
}
