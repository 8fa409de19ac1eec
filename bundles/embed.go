// Package bundles embeds the data that differs between releases. README.md describes it.
package bundles

import "embed"

// FS holds the folders history, tables and targets.
//
//go:embed history/*.json tables/*.yaml targets/*.yaml
var FS embed.FS
