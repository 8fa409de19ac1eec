package result

// FetchState says what became of a source.
type FetchState string

// The states of a source.
const (
	// Downloaded is a source that was asked, and Cached one that is pinned and was in the cache.
	Downloaded FetchState = "downloaded"
	Cached     FetchState = "cached"
	// Missing is a source that answered, and lacks what the tree names.
	Missing FetchState = "missing"
	// Failed is a source that gave no usable answer. What the cache had of it stays in use.
	Failed FetchState = "failed"
)

// Fetched is a chart, a repository, an artifact or a file that a tree refers to.
type Fetched struct {
	Source string     `json:"source"`
	State  FetchState `json:"state"`
	// Version is the version, tag, digest or commit that the source led to.
	Version string `json:"version,omitempty"`
	Reason  string `json:"reason,omitempty"`
}
