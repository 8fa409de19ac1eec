package remote

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// layout is the version of the cache's format, and the folder that holds it.
const layout = "v1"

// cache keeps each tree of files under the digest of its content, and for each source an entry that names its tree.
// Both appear by one rename, so runs side by side need no lock.
type cache struct {
	dir string
	// err says why there is no folder, which matters only to a run that downloads.
	err error
}

// entry is what is known of a source.
type entry struct {
	// Tree is a digest, and Within the file in that tree if the source is one.
	Tree   string `json:"tree,omitempty"`
	Within string `json:"within,omitempty"`
	// Version is what a range or a branch led to.
	Version string `json:"version,omitempty"`
	// Pinned says that the source is not meant to change, and is never asked again.
	Pinned bool `json:"pinned,omitempty"`
	// Missing says what the source lacks.
	Missing string `json:"missing,omitempty"`
	// inPlace is the path in a mirror's folder that is read as it is.
	inPlace string
}

func cacheAt(dir string) cache {
	if dir = cmp.Or(dir, os.Getenv("CRDPOLICY_CACHE")); dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return cache{err: fmt.Errorf("set CRDPOLICY_CACHE: %w", err)}
		}
		dir = filepath.Join(user, "crdpolicy")
	}
	dir, err := filepath.Abs(filepath.Join(dir, layout))
	return cache{dir, err}
}

// entryPath depends on the mirror, so that one tree's settings cannot change what another tree gets.
func (c cache) entryPath(l location) string {
	l.URL = withoutUser(l.URL)
	key, _ := json.Marshal(l.Source) // It holds only text.
	return filepath.Join(c.dir, "sources", fmt.Sprintf("%x.json", sha256.Sum256(key)))
}

func (c cache) pathOf(e entry) string {
	return cmp.Or(e.inPlace, filepath.Join(c.dir, "trees", e.Tree, e.Within))
}

// lookUp takes whatever is damaged or half deleted for absent.
func (c cache) lookUp(l location) (e entry, isKnown bool) {
	if c.err != nil || l.folder != "" {
		return entry{}, false
	}
	text, err := os.ReadFile(c.entryPath(l))
	if err != nil || json.Unmarshal(text, &e) != nil {
		return entry{}, false
	}
	if e.Missing == "" && (!filepath.IsLocal(filepath.Join(e.Tree, e.Within)) || !c.isWhole(e.Tree)) {
		return entry{}, false
	}
	return e, true
}

// isWhole reports whether a tree still has as many files as it was stored with, which its name ends in.
func (c cache) isWhole(tree string) bool {
	files := 0
	err := filepath.WalkDir(filepath.Join(c.dir, "trees", tree), func(_ string, file os.DirEntry, err error) error {
		if err == nil && file.Type().IsRegular() {
			files++
		}
		return err
	})
	return err == nil && filepath.Ext(tree) == fmt.Sprintf(".%d", files)
}

func (c cache) record(l location, e entry) error {
	scratch, err := c.scratch()
	if err != nil {
		return err
	}
	text, _ := json.Marshal(e) // It holds only text.
	fresh := filepath.Join(scratch, "entry")
	if err = os.WriteFile(fresh, text, 0o600); err == nil {
		err = os.Rename(fresh, c.entryPath(l))
	}
	return errors.Join(err, os.RemoveAll(scratch))
}

// scratch gives a new folder within the cache, which the caller must remove.
func (c cache) scratch() (string, error) {
	if c.err != nil {
		return "", c.err
	}
	for _, folder := range []string{"sources", "trees", "tmp"} {
		// What a private repository holds is for this user alone.
		if err := os.MkdirAll(filepath.Join(c.dir, folder), 0o700); err != nil {
			return "", err
		}
	}
	// CI systems keep a cache within the checkout, where neither git nor a check must take it for the user's files.
	for name, text := range map[string]string{".gitignore": "*\n", "CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n"} {
		if path := filepath.Join(c.dir, name); !exists(path) {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				return "", err
			}
		}
	}
	return os.MkdirTemp(filepath.Join(c.dir, "tmp"), "")
}

// add stores what fill writes, and gives its digest.
func (c cache) add(fill func(*tree) error) (digest string, err error) {
	scratch, err := c.scratch()
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	fresh := filepath.Join(scratch, "tree")
	if digest, err = writeTree(fresh, fill); err != nil || c.isWhole(digest) {
		return digest, err
	}
	final := filepath.Join(c.dir, "trees", digest)
	if err = os.Rename(fresh, final); err == nil || c.isWhole(digest) {
		return digest, nil // Perhaps another run was quicker.
	}
	_ = os.Rename(final, filepath.Join(scratch, "damaged")) // The next rename reports what this one could not clear.
	return digest, os.Rename(fresh, final)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
