package discover

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helmfile"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
)

const standardInput = "-"

// walked is what lies under the user's paths, in the order of a walk.
type walked struct {
	files []*file
	// kustomizations are the files of that name. Flux's object of that kind is often in one, too.
	kustomizations []*file
	charts         []chart
	// roots are the folders that the user gave.
	roots []place
	// helmfiles are the state files of that tool.
	helmfiles []place
	// remarks name what was not read.
	remarks []remark
}

// remark says why a file or folder was not read. It is unchecked if it may hold manifests.
type remark struct {
	place
	reason      string
	isUnchecked bool
}

const ignoredByGit = "git ignores it"

// chart is a folder with a Chart.yaml, or an archive that may hold one.
type chart struct {
	place
	named bool
}

// walker fills a tree. It opens no file but git's ignore files and those that describe tests.
type walker struct {
	walked
	source *workspace.Workspace
	ignore func(path string, dir bool) bool
	// seen holds the real paths of the folders and files that were taken.
	seen map[string]bool
	// links are followed last, so that a file with two names goes by its own.
	links []link
	// realFolders remembers the folders of named files, of which there may be thousands.
	realFolders map[string]string
	// tracked holds, by repository, the files that git tracks in spite of its patterns, and the folders above them.
	tracked map[string]map[string]bool
}

type link struct {
	place
	rules ignoreRules
}

func walk(ctx context.Context, files *workspace.Workspace, paths []string, stdin io.Reader, ignore func(string, bool) bool) (*walked, error) {
	w := &walker{source: files, ignore: ignore, seen: map[string]bool{}, realFolders: map[string]string{}, tracked: map[string]map[string]bool{}}
	// Files come first: one that is both named and in a named folder counts as named.
	for _, path := range paths {
		if err := w.takeNamed(path, stdin); err != nil {
			return nil, err
		}
	}
	for _, root := range w.roots {
		if err := w.enter(ctx, root, inheritedRules(files, root.real)); err != nil {
			return nil, err
		}
	}
	for len(w.links) > 0 {
		next := w.links[0]
		w.links = w.links[1:]
		if err := w.follow(ctx, next); err != nil {
			return nil, err
		}
	}
	found := w.walked // A pointer into the walker would keep its maps.
	return &found, nil
}

func (w *walker) takeNamed(path string, stdin io.Reader) error {
	if path == standardInput {
		if stdin == nil {
			return errors.New(`"-" names standard input, and there is none`)
		}
		if w.first(path) {
			w.files = append(w.files, &file{place: place{path, path}, named: true, stream: stdin, once: true})
		}
		return nil
	}
	at, info, err := w.resolve(path)
	switch name := filepath.Base(path); {
	case err != nil:
		return describePathError(path, err)
	case info.IsDir():
		w.roots = append(w.roots, at)
	case !w.first(at.real):
	case name == chartFile:
		w.addChart(chart{place{filepath.Dir(path), filepath.Dir(at.real)}, true})
	case isArchive(name):
		w.charts = append(w.charts, chart{at, true})
	case helmfile.IsStateFile(at.real):
		w.helmfiles = append(w.helmfiles, at)
	default:
		w.addFile(&file{place: at, named: true, once: !info.Mode().IsRegular()}, name)
	}
	return nil
}

func (w *walker) resolve(path string) (place, fs.FileInfo, error) {
	info, err := w.source.Lstat(path)
	if err != nil {
		return place{}, nil, err
	}
	if !info.Mode().IsRegular() {
		info, err = w.source.Stat(path)
		return place{path, w.source.RealPath(path)}, info, err
	}
	dir, name := filepath.Split(path)
	if _, known := w.realFolders[dir]; !known {
		w.realFolders[dir] = w.source.RealPath(dir)
	}
	return place{path, filepath.Join(w.realFolders[dir], name)}, info, nil
}

func describePathError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// first reports whether the path is met for the first time.
func (w *walker) first(path string) bool {
	before := len(w.seen)
	w.seen[path] = true
	return len(w.seen) > before
}

func (w *walker) enter(ctx context.Context, dir place, rules ignoreRules) error {
	if err := ctx.Err(); err != nil || !w.first(dir.real) {
		return err
	}
	entries, err := w.source.ReadDir(dir.path)
	if err != nil {
		return describePathError(dir.path, err)
	}
	if hasFile(entries, "CACHEDIR.TAG") && hasFile(entries, ".gitignore") && w.source.IsDir(filepath.Join(dir.path, "trees")) {
		return nil // It is our own cache, which CI keeps within the checkout.
	}
	if hasFile(entries, ".gitignore") && !w.source.IsRevision() {
		rules = rules.with(w.source, filepath.Join(dir.path, ".gitignore"))
	}
	isChart := hasFile(entries, chartFile)
	if isChart {
		w.addChart(chart{place: dir})
	}

	test := testIn(w.source, dir, entries)
	for _, entry := range entries {
		name, isLink := entry.Name(), entry.Type()&fs.ModeSymlink != 0
		wanted := entry.IsDir() || isLink || entry.Type().IsRegular() && isInput(name)
		if !wanted || name == ".git" || isChart && isPartOfChart(name) {
			continue
		}
		at := dir.join(name)
		switch {
		case rules.ignores(name, entry.IsDir()) && !w.isTracked(ctx, at):
			w.remarks = append(w.remarks, remark{place: at, reason: ignoredByGit})
		case test.holds(entry) && !w.seen[at.real]:
			w.remarks = append(w.remarks, remark{place: at, reason: "it belongs to a test of " + test.tool})
		case isLink:
			w.links = append(w.links, link{at, rules})
		case w.ignore(at.path, entry.IsDir()):
		case entry.IsDir():
			if err := w.enter(ctx, at, rules.below(name)); err != nil {
				return err
			}
		default:
			w.takeWalked(at, name)
		}
	}
	return nil
}

// isTracked asks git only once something is ignored.
func (w *walker) isTracked(ctx context.Context, at place) bool {
	repository := w.source.Repository(filepath.Dir(at.real))
	if w.tracked[repository] == nil && repository != "" {
		w.tracked[repository] = map[string]bool{}
		for _, path := range w.source.Tracked(ctx, repository) {
			for ; path != repository && !w.tracked[repository][path]; path = filepath.Dir(path) {
				w.tracked[repository][path] = true
			}
		}
	}
	return w.tracked[repository][at.real]
}

// follow leaves out a link that leads to a folder above itself.
func (w *walker) follow(ctx context.Context, l link) error {
	name, target := filepath.Base(l.path), place{l.path, w.source.RealPath(l.path)}
	switch info, _ := w.source.Stat(l.path); {
	case w.ignore(l.path, info != nil && info.IsDir()):
	case info == nil:
		w.remarks = append(w.remarks, remark{l.place, "it is a link that leads nowhere", isInput(name) || filepath.Ext(name) == ""})
	case info.IsDir() && !workspace.Within(target.real, l.real) && !l.rules.ignores(name, true) && !w.inChart(target.real):
		return w.enter(ctx, target, l.rules.below(name))
	case info.Mode().IsRegular() && isInput(name):
		w.takeWalked(target, name)
	}
	return nil
}

func (w *walker) inChart(path string) bool {
	return slices.ContainsFunc(w.charts, func(c chart) bool { return workspace.Within(c.real, path) })
}

func (w *walker) takeWalked(at place, name string) {
	switch {
	case !w.first(at.real):
	case isArchive(name):
		w.charts = append(w.charts, chart{place: at})
	case helmfile.IsStateFile(at.real):
		w.helmfiles = append(w.helmfiles, at)
	case filepath.Ext(name) == ".gotmpl":
	default:
		w.addFile(&file{place: at}, name)
	}
}

func (w *walker) addFile(f *file, name string) {
	w.files = append(w.files, f)
	if render.IsKustomizationFile(name) {
		w.kustomizations = append(w.kustomizations, f)
	}
}

func (w *walker) addChart(c chart) {
	if w.first(c.real + string(filepath.Separator)) {
		w.charts = append(w.charts, c)
	}
}

const chartFile = "Chart.yaml"

// isPartOfChart reports whether an entry of a chart's folder is Helm's to read. Others, such as examples, are walked.
func isPartOfChart(name string) bool {
	switch name {
	case chartFile, "values.yaml", "values.schema.json", "requirements.yaml", "templates", "charts", "crds", "ci":
		return true
	}
	return false
}

func hasFile(sorted []fs.DirEntry, name string) bool {
	i, found := slices.BinarySearchFunc(sorted, name, func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	return found && !sorted[i].IsDir()
}

func isInput(name string) bool {
	return render.HasManifestExtension(name) || isArchive(name) || render.IsKustomizationFile(name) || strings.HasSuffix(name, ".yaml.gotmpl")
}

func isArchive(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".tgz")
}
