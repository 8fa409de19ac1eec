package schema

import (
	"encoding/json"
	"net/mail"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
)

// formats is the libraries' registry of string formats, cut down to those that a dialect enforces.
type formats struct {
	strfmt.Registry
	dialect  valueDialect
	enforced map[string]json.RawMessage
}

func newFormats(d valueDialect) *formats {
	f := &formats{Registry: strfmt.Default, dialect: d}
	if d.formats != "" {
		if err := json.Unmarshal([]byte(d.formats), &f.enforced); err != nil {
			panic(err)
		}
	}
	return f
}

// ContainsName says whether strings are checked against the format. Hyphens in its name do not count.
func (f *formats) ContainsName(name string) bool {
	_, enforced := f.enforced[strings.ReplaceAll(name, "-", "")]
	return enforced
}

// Validates says whether the text is in the format.
func (f *formats) Validates(name, text string) bool {
	if name == "email" && f.dialect.bareEmail {
		address, err := mail.ParseAddress(text)
		return err == nil && address.Address == text
	}
	return f.Registry.Validates(name, text)
}

// strip removes a format that the server ignores. That matters beyond the format's own check:
// while a node has one, any string or list passes for its type.
func (f *formats) strip(s *spec.Schema) error {
	if s.Format != "" && !f.keeps(s) {
		s.Format = ""
	}
	return nil
}

func (f *formats) keeps(s *spec.Schema) bool {
	if f.dialect.unknownFormatsKept {
		return true
	}
	if !f.dialect.numberFormats || len(s.Type) != 1 {
		return f.ContainsName(s.Format)
	}
	switch s.Type[0] {
	case "string":
		return f.ContainsName(s.Format)
	case "integer":
		return s.Format == "int32" || s.Format == "int64"
	case "number":
		return s.Format == "float" || s.Format == "double"
	default:
		return false
	}
}
