//go:build unix

package rewrite

import (
	"io/fs"
	"os"
	"syscall"
)

func hasLinks(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}

func copyOwner(to *os.File, from fs.FileInfo) error {
	stat, ok := from.Sys().(*syscall.Stat_t)
	if !ok {
		return nil
	}
	// Some mounted file systems refuse any change of owner, each with an error of its own.
	if to.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		return fs.ErrPermission
	}
	return nil
}
