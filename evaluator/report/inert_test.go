package report_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/joshdk/go-junit"
	"github.com/russross/blackfriday/v2"

	"github.com/crdpolicy/crdpolicy/evaluator/report"
	"github.com/crdpolicy/crdpolicy/evaluator/result"
)

const payload = "::error::a\x1b[31m\u009b2J\u202e\r\n::error::b%0A::stop-commands::c ##[error]d ]]></failure><testcase name=\"e\"/>" +
	"<script>f</script> [g](https://example.com) ![h](i) **j** `k` | l\n\n# m {0} https://example.org"

// hostile has the payload wherever a manifest's text can reach.
func hostile() *result.Report {
	object := result.Object{APIVersion: payload, Kind: payload, Namespace: payload, Name: payload}
	return &result.Report{
		Bundles: []string{payload},
		Notices: []string{payload},
		Violations: []result.Violation{{
			Bundle: payload, Rule: "field/unknown", Effect: result.Dropped, Severity: result.Error, Message: payload, Fix: payload, Fixable: true,
			File: payload, Line: 1, Column: 1, Path: payload, Object: object, Origin: payload, Excerpt: payload, FirstAffected: payload,
		}},
		Unchecked: []result.Unchecked{{Bundle: payload, File: payload, Line: 1, Object: object, Reason: payload}},
	}
}

func TestNoFormatLetsEscapesOrCommandsThrough(t *testing.T) {
	ownCommand := regexp.MustCompile(`^::(error|notice) file=[^:,]+,line=1,col=1,title=(field/unknown|unchecked)::`)
	for _, name := range report.Names() {
		for _, options := range []report.Options{{}, {Verbose: true}, {Width: 40}} {
			commands := 0
			for line := range strings.SplitSeq(write(t, name, options, hostile()), "\n") {
				if name == "github" && ownCommand.MatchString(line) {
					commands++
				} else if strings.HasPrefix(strings.TrimSpace(line), "::") {
					t.Errorf("%s: a workflow command in %q", name, line)
				}
				if strings.ContainsFunc(line, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf) }) || strings.Contains(line, "##[") {
					t.Errorf("%s: an escape in %q", name, line)
				}
			}
			if name == "github" && commands != 2 {
				t.Errorf("%d annotations, want 2", commands)
			}
		}
	}
}

func TestGitHubKeepsAPercentSignAsText(t *testing.T) {
	expect(t, write(t, "github", report.Options{}, hostile()), "b%250A::stop-commands")
}

func TestJSONKeepsTheTextWhole(t *testing.T) {
	var decoded result.Report
	if err := json.Unmarshal([]byte(write(t, "json", report.Options{}, hostile())), &decoded); err != nil {
		t.Fatal(err)
	}
	if got := decoded.Violations[0].Object.Name; got != payload {
		t.Errorf("got %q", got)
	}
}

func TestJUnitGainsNoElement(t *testing.T) {
	suites, err := junit.Ingest([]byte(write(t, "junit", report.Options{}, hostile())))
	if err != nil || len(suites) != 1 || len(suites[0].Tests) != 3 {
		t.Fatalf("got %+v, %v", suites, err)
	}
	expect(t, suites[0].Tests[1].Message, `]]></failure><testcase name="e"/>`)
}

func TestSARIFGainsNoLinkOrPlaceholder(t *testing.T) {
	var log struct {
		Runs []struct {
			Results []struct{ Message struct{ Text string } }
		}
	}
	if err := json.Unmarshal([]byte(write(t, "sarif", report.Options{}, hostile())), &log); err != nil {
		t.Fatal(err)
	}
	if got := log.Runs[0].Results[0].Message.Text; strings.Contains(got, "](") || !strings.Contains(got, "{{0}}") {
		t.Errorf("got %q", got)
	}
}

func TestMarkdownGainsNoElement(t *testing.T) {
	elements := func(r *result.Report) string {
		page := blackfriday.Run([]byte(write(t, "markdown", report.Options{}, r)))
		return strings.Join(regexp.MustCompile(`<\w+`).FindAllString(string(page), -1), "")
	}
	harmless := reportOf(violation("k8s-1.34", "m"))
	harmless.Notices, harmless.Unchecked = []string{"n"}, []result.Unchecked{{Bundle: "k8s-1.34", File: "a", Reason: "r"}}
	if got, want := elements(hostile()), elements(harmless); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
