// Package policies holds the rules, in Rego.
package policies

import "embed"

// Files is the Rego of every rule, library and host, with their tests.
//
//go:embed hosts lib router rules
var Files embed.FS
