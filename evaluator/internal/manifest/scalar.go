package manifest

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
)

// The parser reads YAML 1.2 and kubectl reads 1.1, so the parser's tags are set aside and scalars are typed here.

// verbatim is what resolve gives for a scalar that means its own text. It spares the usual case an allocation.
type verbatim struct{}

// resolve gives a scalar's meaning: verbatim, or nil, a bool, an int64, a uint64, a float64 or another string.
func resolve(node *yaml.Node) (any, error) {
	switch {
	case node.Style == 0:
		return resolvePlain(node.Value), nil
	case node.Style&yaml.TaggedStyle != 0:
		return resolveTagged(node)
	}
	return verbatim{}, nil
}

func resolvePlain(text string) any {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		return true
	case "false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return false
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1)
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1)
	case ".nan", ".NaN", ".NAN":
		return math.NaN()
	}
	switch first := text[0]; {
	case first == '.':
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number
		}
	case first >= '0' && first <= '9', first == '-', first == '+':
		return resolveNumber(text)
	}
	return verbatim{}
}

var decimalFraction = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
})

func resolveNumber(text string) any {
	// Quantities and flags are common, and each failed conversion below allocates its error.
	if strings.Trim(text, "0123456789abcdefABCDEFxXoO_+-.") != "" {
		return verbatim{}
	}
	digits := strings.ReplaceAll(text, "_", "")
	if number, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return number
	}
	if number, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return number
	}
	if decimalFraction().MatchString(digits) {
		if number, err := strconv.ParseFloat(digits, 64); err == nil {
			return number
		}
	}
	// kubectl's parser takes a sign after the prefix of a binary number too.
	if bits, found := strings.CutPrefix(digits, "0b"); found {
		if number, err := strconv.ParseInt(bits, 2, 64); err == nil {
			return number
		}
	}
	return verbatim{}
}

// resolveTagged leaves the rare scalar with a tag to kubectl's own parser.
func resolveTagged(node *yaml.Node) (any, error) {
	switch node.Tag {
	case "!!null", "!!bool", "!!int", "!!float", "!!timestamp", "!!binary":
	default:
		return verbatim{}, nil
	}
	var value any
	if yamlv2.Unmarshal([]byte(node.Tag+" "+strconv.QuoteToASCII(node.Value)), &value) != nil {
		return nil, errors.New("the value does not fit its tag " + node.Tag)
	}
	switch typed := value.(type) {
	case int:
		return int64(typed), nil
	case string:
		// On the way through JSON each byte that is not UTF-8 becomes U+FFFD.
		return string([]rune(typed)), nil
	}
	return value, nil
}

// keyOf gives the string that a key becomes in JSON.
func keyOf(node *yaml.Node) (string, error) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Kind != yaml.ScalarNode {
		return "", errors.New(`a map or list is used as a key, as an unquoted "{{ }}" is`)
	}
	value, err := resolve(node)
	if err != nil {
		return "", err
	}
	switch typed := value.(type) {
	case verbatim:
		return node.Value, nil
	case string:
		return typed, nil
	case bool:
		return strconv.FormatBool(typed), nil
	case int64:
		return strconv.FormatInt(typed, 10), nil
	case float64:
		text := strconv.FormatFloat(typed, 'g', -1, 32)
		return strings.NewReplacer("+Inf", ".inf", "-Inf", "-.inf", "NaN", ".nan").Replace(text), nil
	case nil:
		return "", errors.New("a key is null; quote it if it is meant as text")
	}
	return "", errors.New("a key is too large a number; quote it")
}

// floatTerm writes a number as encoding/json does, which is why 1.0 reaches a server as the integer 1.
func floatTerm(number float64) (*ast.Term, error) {
	switch size := math.Abs(number); {
	case math.IsInf(number, 0), math.IsNaN(number):
		return nil, errors.New("JSON has no .inf or .nan; quote the value if it is meant as text")
	case size == 0:
		return ast.InternedTerm(0), nil
	case size < 1e-6, size >= 1e21:
		return ast.NewTerm(ast.Number(strings.Replace(strconv.FormatFloat(number, 'e', -1, 64), "e-0", "e-", 1))), nil
	}
	return ast.NewTerm(ast.Number(strconv.FormatFloat(number, 'f', -1, 64))), nil
}
