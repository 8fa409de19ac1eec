// Package remote downloads what a tree refers to, and keeps it in a cache. No other package of a check opens a connection.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/secret"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

const (
	mostDownloads = 8
	mostAttempts  = 3
	sourceTimeout = 10 * time.Minute
)

// Options says where a Store keeps sources, and whether it may ask for them.
type Options struct {
	// Cache is the cache's folder, if not the usual one.
	Cache string
	// Mirrors maps a prefix of URLs to another, or to a folder.
	Mirrors map[string]string
	// Online allows connections. Without it, a source must be in the cache or in a mirror's folder.
	Online bool
	// Patience is how long a server may stay silent, if not 30 seconds.
	Patience time.Duration
	// Downloading, if set, is told of each source that is asked for.
	Downloading func(source string)
}

// Store is the render.Sources of one run, in which each source is resolved once. It is safe for concurrent use.
type Store struct {
	options Options
	cache   cache
	web     func() *web
	slots   chan struct{}
	// sources holds a resolution for each render.Source, and indexes a chartIndex for each URL.
	sources memo[render.Source, resolution]
	indexes memo[string, *chartIndex]
}

// resolution is what became of one source.
type resolution struct {
	path   string
	report result.Fetched
}

// New opens nothing yet.
func New(options Options) *Store {
	s := &Store{options: options, cache: cacheAt(options.Cache), slots: make(chan struct{}, mostDownloads)}
	s.web = sync.OnceValue(func() *web { return newWeb(options) })
	return s
}

// Path is that of render.Sources.
func (s *Store) Path(ctx context.Context, source render.Source) (string, error) {
	r, err := s.sources.get(source, func() (resolution, error) { return s.resolve(ctx, source) })
	return r.path, err
}

// IsOnline is that of render.Sources.
func (s *Store) IsOnline() bool { return s.options.Online }

// Report lists the sources that were asked for.
func (s *Store) Report() []result.Fetched {
	var all []result.Fetched
	for _, r := range s.sources.values() {
		all = append(all, r.report)
	}
	slices.SortFunc(all, func(a, b result.Fetched) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.State, b.State))
	})
	return slices.CompactFunc(all, func(a, b result.Fetched) bool { return a.Source == b.Source })
}

func (s *Store) resolve(ctx context.Context, source render.Source) (r resolution, err error) {
	r.report = result.Fetched{Source: source.String(), State: result.Cached}
	wanted := s.mirrored(source)
	known, isKnown := s.cache.lookUp(wanted)
	if !isKnown && wanted.folder == "" && !s.options.Online {
		return r, render.ErrNotFetched
	}
	if !known.Pinned && (s.options.Online || wanted.folder != "") {
		fresh, failure := s.download(ctx, wanted)
		if missing, isMissing := errors.AsType[missingError](failure); isMissing {
			fresh, failure = entry{Missing: secret.URLs(string(missing))}, nil
		}
		if failure == nil && wanted.folder == "" {
			failure = s.cache.record(wanted, fresh)
		}
		if failure == nil {
			known, r.report.State = fresh, result.Downloaded
		} else if r.report.State, r.report.Reason = result.Failed, render.OneLine(secret.URLs(failure.Error())); errors.Is(failure, render.ErrNotFetched) {
			return r, render.ErrNotFetched
		} else if known.Tree == "" {
			return r, errors.New("it cannot be fetched: " + r.report.Reason)
		}
	}
	if known.Missing != "" {
		r.report.State, r.report.Reason = result.Missing, known.Missing
		return r, missingError(known.Missing)
	}
	r.path, r.report.Version = s.cache.pathOf(known), known.Version
	return r, nil
}

func (s *Store) download(ctx context.Context, wanted location) (found entry, err error) {
	s.slots <- struct{}{}
	defer func() { <-s.slots }()
	if s.options.Downloading != nil {
		s.options.Downloading(wanted.String())
	}
	ctx, cancel := context.WithTimeoutCause(ctx, sourceTimeout, fmt.Errorf("it takes more than %v", sourceTimeout))
	defer cancel()
	get := map[render.SourceKind]func(context.Context, location) (entry, error){
		render.HelmChart: s.chart, render.OCIArtifact: s.artifact, render.GitRepository: s.repository, render.File: s.file,
	}[wanted.Kind]
	// The transport repeats a request that fails, but cannot repeat one whose answer breaks off.
	for range mostAttempts {
		if found, err = get(ctx, wanted); !errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return found, err
}

// missingError is the answer of a source that lacks what the tree names.
type missingError string

func (e missingError) Error() string      { return string(e) }
func (e missingError) Is(kind error) bool { return kind == render.ErrNoSuchVersion }

// memo works out each key's value once, while others who ask for it wait.
type memo[K comparable, V any] struct {
	mutex sync.Mutex
	known map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, work func() (V, error)) (V, error) {
	m.mutex.Lock()
	if m.known == nil {
		m.known = map[K]func() (V, error){}
	}
	if m.known[key] == nil {
		m.known[key] = sync.OnceValues(work)
	}
	once := m.known[key]
	m.mutex.Unlock()
	return once()
}

func (m *memo[K, V]) forget(key K) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	delete(m.known, key)
}

func (m *memo[K, V]) values() (all []V) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, once := range m.known {
		value, _ := once()
		all = append(all, value)
	}
	return all
}
