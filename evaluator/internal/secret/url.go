package secret

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// A password may hold "/" and "@" unescaped. Without a colon, the user is a token.
	userInfo = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\w://)([^\s/@:]+|[^\s/:]*:(?:[^\s/]*|\d*[^\d\s/]\S*))@`)
	})
	// One that holds spaces cannot be told from words after a port, so it must not begin like a port.
	spacedPassword = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\w://)[^\s/@:\[]+:(?:[^\d\n/@][^\n/@]*)? [^\n/@]*@`)
	})
	query     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w://[^\s?"']+\?[^\s"'<>]+`) })
	parameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[?&][^&=]+=[^&]+`) })
)

// URLs masks the credentials of each URL in a text: its user and password, and parameters that do not say what to fetch.
// It is enough for a reference that the user wrote, and for what git or an HTTP client says of one.
func URLs(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	text = spacedPassword().ReplaceAllString(text, "${1}"+Masked+"@")
	text = userInfo().ReplaceAllStringFunc(text, func(match string) string {
		scheme, user, _ := strings.Cut(match, "://")
		if user == "git@" {
			return match
		}
		return scheme + "://" + Masked + "@"
	})
	return query().ReplaceAllStringFunc(text, func(address string) string {
		return parameter().ReplaceAllStringFunc(address, func(pair string) string {
			switch name, _, _ := strings.Cut(pair, "="); name[1:] {
			case "ref", "chart", "version", "timeout", "submodules", "path", "raw", "depth", "service", "scope":
				return pair
			default:
				return name + "=" + Masked
			}
		})
	})
}

// Error gives an error whose text has been through URLs. It still matches what err matches.
func Error(err error) error {
	if err == nil {
		return nil
	}
	return maskedError{err}
}

type maskedError struct{ cause error }

func (e maskedError) Error() string { return URLs(e.cause.Error()) }
func (e maskedError) Unwrap() error { return e.cause }
