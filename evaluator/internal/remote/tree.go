package remote

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// The limits of one source.
const (
	maxDownload = 256 << 20
	maxUnpacked = 1 << 30
	maxFiles    = 200_000
)

// tree is a folder that is being filled. Nothing can be written outside it.
type tree struct {
	root   *os.Root
	digest hash.Hash
	room   int64
	files  map[string]bool
	// links are made last, so that no file is written through one.
	links [][2]string
}

// writeTree makes a folder, and gives the digest of its content, followed by the number of its files.
func writeTree(dir string, fill func(*tree) error) (string, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	t := &tree{root: root, digest: sha256.New(), room: maxUnpacked, files: map[string]bool{}}
	if err = fill(t); err == nil {
		err = t.link()
	}
	return fmt.Sprintf("%x.%d", t.digest.Sum(nil), len(t.files)), errors.Join(err, root.Close())
}

func (t *tree) write(name string, content io.Reader) error {
	if err := t.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	if _, err := t.root.Lstat(name); err != nil {
		t.files[name] = true // Where case does not count, two names may be one file.
	}
	file, err := t.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	size, err := io.Copy(io.MultiWriter(file, t.digest), io.LimitReader(content, t.room+1))
	if t.room -= size; t.room < 0 {
		err = errTooLarge()
	}
	_, _ = fmt.Fprintf(t.digest, "\x00%q %d\x00", name, size)
	return errors.Join(err, file.Close())
}

func errTooLarge() error {
	return fmt.Errorf("it unpacks to more than %d GiB or %d files", maxUnpacked>>30, maxFiles)
}

// link makes the symbolic links that lead to something within the tree.
func (t *tree) link() error {
	var made []string
	for _, link := range t.links {
		_, _ = fmt.Fprintf(t.digest, "%q", link)
		// A system without links leaves them out, as git does there.
		if t.root.MkdirAll(path.Dir(link[0]), 0o700) == nil && t.root.Symlink(link[1], link[0]) == nil {
			made = append(made, link[0])
		}
	}
	for _, name := range made {
		if _, err := t.root.Stat(name); err != nil {
			if err := t.root.Remove(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// unpack writes the files of a tar archive. rename may move a file, or leave it out by giving "".
func (t *tree) unpack(archive io.Reader, rename func(string) string) error {
	entries := tar.NewReader(archive)
	for count := 0; ; count++ {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			// A checksum comes after the last entry.
			_, err = io.Copy(io.Discard, io.LimitReader(archive, maxDownload))
			return err
		} else if err != nil {
			return fmt.Errorf("its archive is damaged: %w", err)
		}
		name := path.Clean(strings.ReplaceAll(header.Name, `\`, "/"))
		switch {
		case count >= maxFiles || header.Size > t.room:
			return errTooLarge()
		case !filepath.IsLocal(name):
			return fmt.Errorf("its archive has a path that leads outside it: %q", header.Name)
		case rename(name) == "" || strings.Contains("/"+strings.ToLower(name)+"/", "/.git/"):
		case header.Typeflag == tar.TypeSymlink:
			t.links = append(t.links, [2]string{rename(name), header.Linkname})
		case header.Typeflag == tar.TypeReg:
			if err := t.write(rename(name), entries); err != nil {
				return err
			}
		default:
			t.room -= max(header.Size, 0)
		}
	}
}

func (t *tree) unpackCompressed(archive io.Reader, rename func(string) string) error {
	plain, err := gzip.NewReader(archive)
	if err != nil {
		return fmt.Errorf("its archive is damaged: %w", err)
	}
	return t.unpack(plain, rename)
}

func asItIs(name string) string { return name }

// withinChart drops the folder that a packaged chart is in. Its .helmignore has done its work, and must not act again.
func withinChart(name string) string {
	if _, name, _ = strings.Cut(name, "/"); name == ".helmignore" {
		return ""
	}
	return name
}
