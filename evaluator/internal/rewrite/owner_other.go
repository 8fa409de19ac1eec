//go:build !unix

package rewrite

import (
	"io/fs"
	"os"
)

// hasLinks cannot tell here, so every file is written in place, which also keeps its owner and its access list.
func hasLinks(fs.FileInfo) bool { return true }

func copyOwner(*os.File, fs.FileInfo) error { return nil }
