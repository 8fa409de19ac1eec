package result

// Operation is what a change does to an object.
type Operation string

// The operations of a change.
const (
	Create  Operation = "create"
	Update  Operation = "update"
	Replace Operation = "replace" // deleted and made anew, as the user's tool is told to
	Delete  Operation = "delete"
)

// Change is one object that differs between the two sides of a diff.
type Change struct {
	Operation Operation `json:"operation"`
	Object    Object    `json:"object"`
	// File and Line are on the new side or, for a deletion, on the old one.
	File   string `json:"file"`
	Line   int    `json:"line"`
	Origin string `json:"origin"`
	// Clusters names those of a GitOps tree in which it happens.
	Clusters []string `json:"clusters,omitempty"`
	// Diff is a unified diff of the rendered object, without headers and with a Secret's values masked.
	// It is empty once the diffs of a report fill a megabyte.
	Diff string `json:"-"`
}
