package main

import (
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/net"

	"github.com/crdpolicy/crdpolicy/internal/probes"
)

var (
	undecodable     = regexp.MustCompile(`ReadString|decod|unmarshal|quantit|base64`) // old servers answer these with 500
	clusterSpecific = regexp.MustCompile(`provided IP|already allocated|failed to allocate IP|not configured (on this cluster|for dual)|conversion webhook`)
	byAdmission     = regexp.MustCompile(`PodSecurity|quota|usage per|ratio per|AdmissionPolicy`)
	preamble        = regexp.MustCompile(`^\S+ ".*?" is invalid: `)
	quantity        = regexp.MustCompile(`\.(limits|requests|hard|capacity)\b`)
	serverOwned     = regexp.MustCompile(`^(status|metadata\.(namespace|creationTimestamp|resourceVersion|selfLink|uid|generation|managedFields))$`)
)

func refusal(status int, message string) probes.Verdict {
	verdict := probes.Verdict{Answer: probes.Unjudged, Message: shorten(preamble.ReplaceAllString(message, ""))}
	judged := status == http.StatusBadRequest || status == http.StatusForbidden && byAdmission.MatchString(message) || status == http.StatusUnprocessableEntity ||
		status == http.StatusInternalServerError && undecodable.MatchString(message)
	if judged && !clusterSpecific.MatchString(message) {
		verdict.Answer = probes.Invalid
	}
	return verdict
}

// shorten keeps both ends, since servers print whole structs between the path and the reason.
func shorten(message string) string {
	const head, tail = 140, 100
	letters := []rune(message)
	if len(letters) <= head+tail {
		return message
	}
	return string(letters[:head]) + " [...] " + string(letters[len(letters)-tail:])
}

func acceptance(sent, kept *unstructured.Unstructured, header http.Header, minor int) probes.Verdict {
	if sent.GetKind() == "Secret" {
		delete(sent.Object, "stringData") // merged into data
	}
	l := losses{Verdict: probes.Verdict{Answer: probes.Accepted}, anyCase: minor <= 10}
	l.compare("", sent.Object, kept.Object)
	slices.Sort(l.Dropped)
	slices.Sort(l.Emptied)
	warnings, _ := net.ParseWarningHeaders(header.Values("Warning"))
	if i := slices.IndexFunc(warnings, func(w net.WarningHeader) bool { return strings.Contains(w.Text, "deprecated") }); i >= 0 {
		l.Deprecated, l.Message = true, shorten(warnings[i].Text)
	}
	return l.Verdict
}

// losses gathers what a server did not keep.
type losses struct {
	probes.Verdict
	anyCase bool // early decoders ignore the case of keys
}

func (l *losses) compare(path string, sent, kept any) {
	sentFields, isObject := sent.(map[string]any)
	keptFields, stillObject := kept.(map[string]any)
	sentItems, isList := sent.([]any)
	keptItems, stillList := kept.([]any)
	switch {
	case isObject && stillObject:
		l.compareFields(path, sentFields, keptFields)
	case isList && stillList:
		for i, item := range sentItems {
			if at := fmt.Sprintf("%s[%d]", path, i); i < len(keptItems) {
				l.compare(at, item, keptItems[i])
			} else {
				l.add(at, isZero(item) || path == "subsets") // older servers repack those of Endpoints
			}
		}
	case !isZero(sent) && !reflect.DeepEqual(sent, kept) && !quantity.MatchString(path):
		l.add(path, true)
	}
}

func (l *losses) compareFields(path string, sent, kept map[string]any) {
	for key, value := range sent {
		at := strings.TrimPrefix(path+"."+key, ".")
		if serverOwned.MatchString(at) {
			continue
		}
		if stored, found := kept[key]; found {
			l.compare(at, value, stored)
			continue
		}
		respelt := false
		for other := range kept {
			_, wasSent := sent[other]
			respelt = respelt || l.anyCase && !wasSent && strings.EqualFold(key, other)
		}
		l.add(at, respelt || isZero(value))
	}
}

func (l *losses) add(path string, harmless bool) {
	if harmless {
		l.Emptied = append(l.Emptied, path)
	} else {
		l.Dropped = append(l.Dropped, path)
	}
}

func isZero(value any) bool {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Map, reflect.Slice:
		return v.Len() == 0
	default:
		return v.IsZero()
	}
}
