package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

const (
	service = `apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 80
`
	serviceJSON = `{"apiVersion":"v1","kind":"Service","metadata":{"name":"web"},"spec":{"ports":[{"port":80}]}}`
)

func read(t testing.TB, text string) []*manifest.Document {
	t.Helper()
	documents, err := manifest.Read("a.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return documents
}

func only(t testing.TB, text string) *manifest.Document {
	t.Helper()
	documents := read(t, text)
	if len(documents) != 1 {
		t.Fatalf("got %d documents, want 1", len(documents))
	}
	return documents[0]
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func crlf(text string) string {
	return strings.ReplaceAll(text, "\n", "\r\n")
}

// item makes a block the item of a list.
func item(text string) string {
	return "- " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}

func TestEveryFormGivesTheCleanObjectAtTheRightLines(t *testing.T) {
	untyped := strings.TrimPrefix(service, "apiVersion: v1\nkind: Service\n")
	prettyJSON := "{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"Service\",\n\t\"metadata\": {\"name\": \"w\\u0065b\"},\n" +
		"\t\"spec\": {\"ports\": [\n\t\t{\"port\": 80.0}\n\t]}\n}\n"

	// Each case gives, for each object, its own line and the line and column of its port.
	for name, c := range map[string]struct{ text, want string }{
		"clean":              {service, "1 7:5"},
		"no final newline":   {strings.TrimSpace(service), "1 7:5"},
		"CRLF":               {crlf(service + "---\n" + service), "1 7:5, 9 15:5"},
		"byte-order mark":    {"\ufeff---\n" + service, "2 8:5"},
		"marks of two files": {"\ufeff" + service + "---\n\ufeff" + service, "1 7:5, 9 15:5"},
		"UTF-16LE":           {utf16(unicode.LittleEndian, crlf(service+"---\n"+service)), "1 7:5, 9 15:5"},
		"UTF-16BE":           {utf16(unicode.BigEndian, service), "1 7:5"},
		"UTF-16 JSON":        {utf16(unicode.LittleEndian, crlf(prettyJSON)), "1 6:4"},
		"Latin-1 comment":    {"# caf\xe9\n" + service, "2 8:5"},
		"separator comments": {"--- # one\n" + service + "---#two\n" + service + "---  \t\n", "2 8:5, 10 16:5"},
		"end markers":        {service + "...\n---\n" + service + "... # end\n\n" + service + "...\n", "1 7:5, 10 16:5, 19 25:5"},
		"empty documents":    {"---\n---\n# nothing\n---\nnull\n---\n\n" + service + "---\n...\n", "8 14:5"},
		"indented whole":     {"  " + strings.ReplaceAll(service, "\n", "\n  "), "1 7:7"},
		"line separator":     {"# a\u2028\n---\n" + strings.Replace(service, "web", "web # \u2028", 1), "3 9:5"},
		"flow":               {"{apiVersion: v1, kind: Service, metadata: {name: web},\n spec: {ports: [{port: 80},]}}", "1 2:18"},
		"merge key":          {strings.Replace(service, "- port: 80", "- <<:\n      port: 80", 1), "1 8:7"},
		"anchors": {
			"kind: List\nitems:\n" + item(strings.Replace(service, "spec:", "spec: &spec", 1)) +
				"- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {<<: *spec}}\n",
			"3 9:7, 10 9:7",
		},
		"kubectl get":      {"apiVersion: v1\nitems:\n" + item(service) + item(service) + "kind: List\nmetadata:\n  resourceVersion: \"\"\n", "3 9:7, 10 16:7"},
		"empty lists":      {"kind: List\nitems: []\n---\nkind: PodList\nitems:\n---\n{kind: List, items: null}\n---\n[]\n---\n" + service, "11 17:5"},
		"list in a list":   {"kind: List\nitems:\n" + item("kind: List\nitems:\n"+item(service)), "5 11:9"},
		"typed list":       {"apiVersion: v1\nkind: ServiceList\nitems:\n" + item(untyped) + item(service), "4 8:7, 9 15:7"},
		"JSON":             {prettyJSON, "1 6:4"},
		"JSON array":       {"[\n" + serviceJSON + ",\n" + prettyJSON + "]", "2 2:81, 3 8:4"},
		"JSON stream":      {prettyJSON + prettyJSON, "1 6:4, 9 14:4"},
		"JSON lines":       {serviceJSON + "\n" + serviceJSON + serviceJSON + "\n", "1 1:81, 2 2:81, 2 2:174"},
		"JSON among YAML":  {serviceJSON + "\n---\n" + service + "---\n" + serviceJSON, "1 1:81, 3 9:5, 11 11:81"},
		"JSON with a note": {"# note\n" + serviceJSON, "2 2:81"},
		"OpenShift Template": {
			"apiVersion: template.openshift.io/v1\nkind: Template\nobjects:\n" +
				item(strings.NewReplacer("web", "w${REST}", "80", "${{PORT}}").Replace(service)) +
				"parameters:\n- {name: REST, value: eb}\n- {name: PORT, value: '80'}\n",
			"4 10:7",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var places []string
			for _, document := range read(t, c.text) {
				if got := string(document.JSON()); got != serviceJSON || document.Problems != nil {
					t.Errorf("got %s with problems %+v", got, document.Problems)
				}
				at := document.Locate(manifest.NewPath("spec", "ports", 0, "port"))
				places = append(places, fmt.Sprintf("%d %d:%d", document.Line, at.Line, at.Column))
			}
			if diff := cmp.Diff(c.want, strings.Join(places, ", ")); diff != "" {
				t.Error(diff)
			}
		})
	}
}
