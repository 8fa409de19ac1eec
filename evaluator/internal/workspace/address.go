package workspace

import (
	"context"
	"os"
)

// Address is what another process needs to see the same files.
type Address struct {
	Dir string
	// Top and Label name the revision, and Tree is the id of its files. They are empty for the disk.
	Top, Label, Tree string
	Edits            map[string][]byte
}

// Address describes the workspace.
func (w *Workspace) Address() (Address, error) {
	dir, err := os.Getwd()
	a := Address{Dir: dir}
	if r := w.revision; r != nil {
		a.Top, a.Label, a.Tree = r.top, r.label, r.tree
	}
	if edited, hasEdits := w.layer.(edits); hasEdits {
		a.Edits = edited.contents
	}
	return a, err
}

// Visitor opens workspaces by their addresses, one at a time, in a process that does nothing else.
type Visitor struct {
	// revision is the last one, which is likely to be asked for again.
	revision *revision
}

// Enter changes the working folder, and gives the workspace until the next call.
func (v *Visitor) Enter(ctx context.Context, a Address) (*Workspace, error) {
	if err := os.Chdir(a.Dir); err != nil {
		return nil, err
	}
	if a.Tree == "" {
		return Disk().WithEdits(a.Edits), nil
	}
	if r := v.revision; r == nil || r.top != a.Top || r.tree != a.Tree || r.label != a.Label {
		fresh := &revision{top: a.Top, label: a.Label, tree: a.Tree}
		if err := fresh.open(ctx); err != nil {
			return nil, err
		}
		if v.revision = fresh; r != nil {
			r.blobs.close()
		}
	}
	return (&Workspace{layer: v.revision, revision: v.revision}).WithEdits(a.Edits), nil
}
