package kustomize

import (
	"bytes"
	"fmt"
	"regexp"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// mostAliased bounds the values that aliases may add to a file.
const mostAliased = 250_000

// alias matches more than aliases, but neither the stars of a schedule nor a quoted one.
var alias = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[^"'\w.])\*[\w-]`) })

// mayHaveAlias tries the pattern only on lines with a star, since it is slow on a long text.
func mayHaveAlias(content []byte) bool {
	for line := range bytes.Lines(content) {
		if bytes.IndexByte(line, '*') >= 0 && alias().Match(line) {
			return true
		}
	}
	return false
}

// checkAliases refuses the YAML whose aliases kustomize would write out until memory or the stack ran out.
func checkAliases(content []byte) error {
	if !bytes.Contains(content, []byte("&")) || !mayHaveAlias(content) {
		return nil
	}
	count := aliasCount{sizes: map[*yaml.Node]int{}}
	for chunk := range manifest.Chunks(content, 1) {
		var document yaml.Node
		if yaml.Unmarshal(chunk.Text, &document) == nil {
			count.size(&document)
		}
	}
	if count.added > mostAliased {
		return fmt.Errorf("aliases expand to more than %d values", mostAliased)
	}
	return nil
}

type aliasCount struct {
	// sizes holds the values under each anchor that has ended.
	sizes map[*yaml.Node]int
	added int
}

func (c *aliasCount) size(node *yaml.Node) int {
	if node.Kind == yaml.AliasNode {
		size, hasEnded := c.sizes[node.Alias]
		if !hasEnded {
			size = mostAliased + 1
		}
		c.added += size
		return size
	}
	size := 1
	for _, child := range node.Content {
		size = min(size+c.size(child), mostAliased+1)
	}
	if node.Anchor != "" {
		c.sizes[node] = size
	}
	return size
}
