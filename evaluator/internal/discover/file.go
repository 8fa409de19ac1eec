package discover

import (
	"bytes"
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/fleet"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/spool"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

// sectionSize is about how much of a long input makes one build.
const sectionSize = 64 << 10

// place is a file or folder under both of its names.
type place struct {
	// path is as the user would write it.
	path string
	// real is absolute and free of symbolic links, so that it tells when two paths are one.
	real string
}

// join keeps one text for both names where it can, since a tree may have 100,000 files.
func (p place) join(name string) place {
	at := place{filepath.Join(p.path, name), filepath.Join(p.real, name)}
	if strings.HasSuffix(at.real, at.path) {
		at.path = at.real[len(at.real)-len(at.path):]
	}
	return at
}

// file is a YAML or JSON file, or a stream, and what a first look at its text has shown.
type file struct {
	place
	// stream is set for standard input.
	stream io.Reader
	// cluster is set for a file that is the root of one.
	cluster  string
	sections []section

	// named says that the user gave this very file, which is then judged as it stands.
	named bool
	// once says that the text cannot be read a second time, as a pipe's cannot.
	once bool
	// These are false where the text rules out a manifest, an object of a GitOps tool, or one that is no HelmRelease.
	mayBeManifest, mayDeploy, mayDeployTree bool
}

// section is a run of whole documents.
type section struct {
	line int
	text spool.Text
	size int
	// digest holds within one process.
	digest uint64
	// mayBeIndexed is what Options.MayBeIndexed says of the text.
	mayBeIndexed   bool
	mayBeNamespace bool
}

var seed = maphash.MakeSeed()

func newSection(line int, content []byte, kept spool.Text, options *Options) section {
	return section{
		line: line, text: kept, size: len(content), digest: maphash.Bytes(seed, content),
		mayBeIndexed: options.MayBeIndexed(content), mayBeNamespace: bytes.Contains(content, []byte("Namespace")),
	}
}

// scanAll takes the first look at the files, on all cores.
func scanAll(ctx context.Context, files []*file, texts *store, options *Options) error {
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), len(files)) {
		group.Go(func() error {
			for i := next.Add(1); i <= int64(len(files)); i = next.Add(1) {
				if err := files[i-1].scan(ctx, texts, options); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

var heads = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (f *file) scan(ctx context.Context, texts *store, options *Options) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	stored := f.stream
	if stored == nil {
		opened, err := options.Files.Open(f.path)
		if err != nil {
			return err
		}
		defer func() { _ = opened.Close() }()
		stored = opened
	}

	head := heads.Get().(*bytes.Buffer)
	defer heads.Put(head)
	head.Reset()
	if _, err := head.ReadFrom(io.LimitReader(stored, sectionSize)); err != nil {
		return fmt.Errorf("read %s: %w", f.path, err)
	}
	if f.once || head.Len() == sectionSize {
		return f.cut(ctx, manifest.Decode(io.MultiReader(head, stored)), texts, options)
	}
	content, err := manifest.DecodeBytes(head.Bytes())
	if err != nil {
		return fmt.Errorf("read %s: %w", f.path, err)
	}
	if f.look(content) {
		again := func() ([]byte, error) { return f.read(options.Files) }
		f.sections = []section{newSection(1, content, texts.hold(content, again), options)}
	}
	return nil
}

// cut stores a long text in sections.
func (f *file) cut(ctx context.Context, decoded io.Reader, texts *store, options *Options) error {
	var held manifest.Chunk
	flush := func() error {
		content := held.Text
		held.Text = nil
		if len(content) == 0 || !f.look(content) {
			return nil
		}
		kept, err := texts.Keep(content)
		if err != nil {
			return err
		}
		f.sections = append(f.sections, newSection(held.Line, content, kept, options))
		return ctx.Err()
	}
	for chunk, err := range manifest.Split(decoded) {
		if err != nil {
			return fmt.Errorf("read %s: %w", f.path, err)
		}
		if held.Text == nil {
			held = chunk
		} else {
			held.Text = append(held.Text, chunk.Text...)
		}
		if len(held.Text) >= sectionSize {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

// deployerKind leaves out a kind that is indented further, as in a reference or a CRD's names.
var deployerKind = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:^(?:- |  )?kind|[{,] ?"?kind"?|^\s+"kind"): *["']?(Kustomization|HelmRelease|FluxInstance|Application(?:Set)?)\b`)
})

// look notes what a text may hold, and reports whether it is worth parsing.
func (f *file) look(content []byte) bool {
	f.mayBeManifest = f.mayBeManifest || f.named || manifest.MentionsManifest(content)
	if fleet.MayDeploy(content) {
		for _, match := range deployerKind().FindAllSubmatch(content, -1) {
			f.mayDeploy, f.mayDeployTree = true, f.mayDeployTree || string(match[1]) != "HelmRelease"
		}
	}
	return f.mayBeManifest
}

func (f *file) mayBeIndexed() bool {
	return slices.ContainsFunc(f.sections, func(s section) bool { return s.mayBeIndexed })
}

func (f *file) read(files *workspace.Workspace) ([]byte, error) {
	opened, err := files.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	stored := heads.Get().(*bytes.Buffer)
	defer heads.Put(stored)
	stored.Reset()
	if _, err := stored.ReadFrom(opened); err != nil {
		return nil, err
	}
	return manifest.DecodeBytes(stored.Bytes())
}

// documentsWith parses the sections that hold the words, for a planner that looks for a few objects.
func (f *file) documentsWith(words string) ([]*manifest.Document, error) {
	var documents []*manifest.Document
	for _, s := range f.sections {
		content, err := s.text()
		if err != nil {
			return nil, err
		}
		if bytes.Contains(content, []byte(words)) {
			documents = append(documents, manifest.Parse(f.path, s.line, content)...)
		}
	}
	return documents, nil
}
