package visit

import (
	"cmp"
	"encoding/base64"
	"hash/maphash"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// This file is the twin of policies/lib/values.rego.

const (
	quantityPattern = `^ *[+-]?[0-9]*(\.[0-9]*)?([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)? *$`
	timePattern     = `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$`
)

func fits(value ast.Value, typ string) bool {
	if typ == target.Any {
		return true
	}
	switch value := value.(type) {
	case ast.String:
		return stringFits(string(value), typ)
	case ast.Number:
		return numberFits(value, typ)
	case ast.Boolean:
		return typ == target.Boolean
	case *ast.Array:
		return typ == target.Bytes && !value.Until(func(item *ast.Term) bool {
			number, isNumber := item.Value.(ast.Number)
			return !isNumber || !whole(number, 0, math.MaxUint8)
		})
	case ast.Object:
		return typ == target.Schema || strings.Contains(typ, ".")
	}
	return false
}

func stringFits(value, typ string) bool {
	switch typ {
	case target.String, target.IntOrString:
		return true
	case target.Bytes:
		_, err := base64.StdEncoding.DecodeString(value)
		return err == nil
	case target.Quantity:
		return strings.TrimSpace(value) != "" && Matches(quantityPattern, value)
	case target.Time:
		return Matches(timePattern, value)
	}
	return false
}

func numberFits(value ast.Number, typ string) bool {
	switch typ {
	case target.Number, target.Quantity:
		return true
	case target.Int32, target.IntOrString:
		return whole(value, math.MinInt32, math.MaxInt32)
	case target.Int64:
		return whole(value, math.MinInt64, math.MaxInt64)
	}
	return false
}

func whole(value ast.Number, least, most int64) bool {
	if n, err := strconv.ParseInt(string(value), 10, 64); err == nil {
		return least <= n && n <= most
	}
	exact, ok := new(big.Rat).SetString(string(value))
	return ok && exact.IsInt() && compare(value, least) >= 0 && compare(value, most) <= 0
}

func compare(value ast.Number, bound int64) int {
	if n, err := strconv.ParseInt(string(value), 10, 64); err == nil {
		return cmp.Compare(n, bound)
	}
	return value.Compare(ast.Number(strconv.FormatInt(bound, 10)))
}

func unset(term *ast.Term, field *target.Field) bool {
	scalar := field.In == "" && !field.Pointer
	switch value := term.Value.(type) {
	case ast.String:
		return scalar && value == ""
	case ast.Number:
		return scalar && compare(value, 0) == 0
	case ast.Boolean:
		return scalar && !bool(value)
	case *ast.Array:
		return field.In != "" && value.Len() == 0
	case ast.Object:
		return field.In != "" && value.Len() == 0
	}
	return false
}

func hasFormat(value string, syntax target.Format) bool {
	if syntax.MaxLength > 0 && utf8.RuneCountInString(value) > syntax.MaxLength {
		return false
	}
	rest := value
	for _, limit := range slices.Backward(syntax.MaxPartLengths) {
		slash := strings.LastIndexByte(rest, '/')
		if utf8.RuneCountInString(rest[slash+1:]) > limit {
			return false
		}
		rest = rest[:max(slash, 0)]
	}
	for _, pattern := range syntax.Patterns {
		if !Matches(pattern, value) {
			return false
		}
	}
	return true
}

// compiled maps each pattern met so far to its *regexp.Regexp, or to nil if it does not compile.
var compiled sync.Map

// answer is that of one pattern for one text.
type answer struct {
	pattern, value string
	matches        bool
}

// answers holds the latest, since names, labels and quantities recur from one object to the next.
var (
	answers [1 << 13]atomic.Pointer[answer]
	seed    = maphash.MakeSeed()
)

// Matches is Rego's regex.match, under which nothing matches a pattern that does not compile.
func Matches(pattern, value string) bool {
	const longestKept = 128
	slot := &answers[(maphash.String(seed, value)+uint64(len(pattern))*97)%uint64(len(answers))]
	if known := slot.Load(); known != nil && known.value == value && known.pattern == pattern {
		return known.matches
	}
	entry, known := compiled.Load(pattern)
	if !known {
		entry, _ = regexp.Compile(pattern)
		compiled.Store(pattern, entry)
	}
	expression, _ := entry.(*regexp.Regexp)
	matches := expression != nil && expression.MatchString(value)
	if len(value) <= longestKept {
		slot.Store(&answer{pattern, strings.Clone(value), matches})
	}
	return matches
}

func isNull(term *ast.Term) bool {
	_, null := term.Value.(ast.Null)
	return null
}

func text(term *ast.Term) string {
	value, _ := term.Value.(ast.String)
	return string(value)
}
