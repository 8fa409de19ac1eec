// Package fleet follows a GitOps tree from a root down, as its tools would. A Tool says what each of its objects
// installs, and the package does the rest: the order, the chain that led to each object, and what may recur.
package fleet

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/helm"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/kustomize"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/render/worker"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/workspace"
	"github.com/crdpolicy/crdpolicy/internal/nearmiss"
)

// Tree is what the tools may ask of the user's files. It is safe for concurrent use.
type Tree struct {
	worker.Host
	// Target is what charts see where they are rendered for the objects that they name.
	Target *target.Target
	// APIs adds to what it serves.
	APIs    []string
	Cluster func() helm.Cluster
	// Folders maps the URL of a source, in its Normal form, to the real path of the folder here that holds it.
	Folders map[string]string
	// RepositoryOf gives the top of the tree around a real path.
	RepositoryOf func(path string) string
	// Unamended gives the build of a real path as it stands, if one has been asked for, and else nil.
	Unamended func(dir string) *kustomize.Build
	// Ignored reports whether git or the settings leave a real path out.
	Ignored func(path string, isDir bool) bool
	// IsRelative says that the user's paths are, so that those in a report should be too.
	IsRelative bool

	mutex   sync.Mutex
	builds  map[string]*kustomize.Build
	remotes map[string][]string
	// charts holds the chartFacts of each real path.
	charts sync.Map
}

// Kustomize gives the build of a folder, which is a real path. Clusters that amend it alike share one.
func (t *Tree) Kustomize(dir, top string, amendment *kustomize.Amendment) *kustomize.Build {
	key, _ := json.Marshal([]any{dir, top, amendment}) // It holds only text and numbers.
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.builds[string(key)] == nil {
		if t.builds == nil {
			t.builds = map[string]*kustomize.Build{}
		}
		t.builds[string(key)] = &kustomize.Build{
			Host: t.Host, Unamended: t.Unamended(dir), Job: kustomize.Job{Dir: t.Shown(dir), Repository: top, Amendment: amendment, Cluster: t.Cluster()},
		}
	}
	return t.builds[string(key)]
}

// Shown gives a real path as the user would write it.
func (t *Tree) Shown(path string) string {
	working := t.Files.RealPath(".")
	relative, err := filepath.Rel(working, path)
	if err != nil || !t.IsRelative || !filepath.IsLocal(relative) && t.Files.Repository(path) == "" && !workspace.Within(t.RepositoryOf(path), path) {
		return path
	}
	return relative
}

// FolderOf gives the folder that is known to hold a source: the one that the settings name, or the repository around
// a file if the source is a remote of it.
func (t *Tree) FolderOf(ctx context.Context, url, file string) (dir string, isKnown bool) {
	if dir, isKnown = t.Folders[Normal(url)]; isKnown {
		return dir, true
	}
	repository := t.Files.Repository(file)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.remotes[repository] == nil && repository != "" {
		if t.remotes == nil {
			t.remotes = map[string][]string{}
		}
		t.remotes[repository] = []string{}
		for _, remote := range t.Files.Remotes(ctx, repository) {
			t.remotes[repository] = append(t.remotes[repository], Normal(remote))
		}
	}
	return repository, url != "" && slices.Contains(t.remotes[repository], Normal(url))
}

// TopWith gives the outermost folder around a file, within its tree, in which a path exists. A repository may hold
// several trees, and an artifact may be made from a subfolder.
func (t *Tree) TopWith(file, path string) (top string, found bool) {
	repository := t.RepositoryOf(filepath.Dir(file))
	for above := filepath.Dir(file); workspace.Within(repository, above); above = filepath.Dir(above) {
		if t.Files.Exists(Join(above, path)) {
			top, found = above, true
		}
		if above == filepath.Dir(above) {
			break
		}
	}
	return top, found
}

// Join gives a path within a source, which ".." cannot leave.
func Join(top, path string) string {
	return filepath.Join(top, filepath.Clean(filepath.FromSlash("/"+path)))
}

// Normal gives "host/owner/name" for the URL of a repository, whatever the protocol.
func Normal(address string) string {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	if host, rest, found := strings.Cut(address, ":"); found {
		if port, after, _ := strings.Cut(rest, "/"); strings.Trim(port, "0123456789") == "" {
			rest = after
		}
		address = host + "/" + rest
	}
	return strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(address, "/"), ".git"))
}

// Suggest completes the message about a path that is missing from a source.
func (t *Tree) Suggest(top, path string) string {
	missing := Join(top, path)
	if parent := filepath.Dir(missing); t.Files.IsDir(parent) {
		entries, _ := t.Files.ReadDir(parent) // Without them there is no hint.
		var names []string
		for _, entry := range entries {
			names = append(names, strings.TrimSuffix(path, filepath.Base(missing))+entry.Name())
		}
		return nearmiss.Hint(path, slices.DeleteFunc(names, func(name string) bool { return len(name) > len(path)+2 }))
	}
	return ""
}
