package manifest

// The limits of the reader. Past one, a document gets a TooLarge problem and is not read.
const (
	// MaxObjectSize bounds the text of one object, and what its aliases may add. A server takes 3 MiB of JSON.
	MaxObjectSize = 8 << 20
	// MaxListSize bounds the text of a document that lists objects.
	MaxListSize = 64 << 20
	// MaxListEntries bounds the lines and commas of a list past MaxObjectSize, since memory grows with its values.
	MaxListEntries = 4_000_000
	// MaxDepth bounds the nesting of maps and lists.
	MaxDepth = 256
)
