package inert_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/crdpolicy/crdpolicy/internal/inert"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"plain, naïve 日本語":    "plain, naïve 日本語",
		"fd00::1 ## note":     "fd00::1 ## note",
		"\x1b[31mred\a":       `\x1b[31mred\a`,
		"a\r\n\tb":            `a\r\n\tb`,
		"\u009b2J \u202eevil": `\u009b2J \u202eevil`,
		"cut \xff\x7f":        `cut \xff\x7f`,
		"  ::error::x":        `  \x3a:error::x`,
		"a ##[error]b":        `a \x23#[error]b`,
		"###vso[task.x]":      `#\x23#vso[task.x]`,
	} {
		if got := inert.Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLinesKeepsTheLayout(t *testing.T) {
	got := inert.Lines("a\tb\n ::error::\x1b\nc")
	if want := "a\tb\n \\x3a:error::\\x1b\nc"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"use batch/v1: it is served": "use batch/v1: it is served",
		"<b>&amp;</b>":               "&lt;b&gt;&amp;amp;&lt;/b&gt;",
		"![a](http://x) www.x.io":    `!\[a\](http\://x) www\.x.io`,
		"a|b\n`c` *d*":               "a\\|b\\\\n\\`c\\` \\*d\\*",
		"@team #12":                  "@&#8288;team #&#8288;12",
	} {
		if got := inert.Markdown(text); got != want {
			t.Errorf("Markdown(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzNothingActs(f *testing.F) {
	for _, seed := range []string{"\x1b]0;x\a", "\n::error::x", "####[a", "\u0085::x\u009b\x7f", "\xc2", `\##[`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := inert.Line(text)
		if live(line) || strings.HasPrefix(strings.TrimSpace(line), "::") {
			t.Errorf("Line(%q) = %q", text, line)
		}
		if again := inert.Line(line); again != line {
			t.Errorf("a second pass turns %q into %q", line, again)
		}

		encoded, err := json.Marshal(text)
		if err != nil {
			t.Fatal(err)
		}
		safe := inert.JSON(encoded)
		var decoded string
		if err := json.Unmarshal(safe, &decoded); err != nil || live(string(safe)) || decoded != string([]rune(text)) {
			t.Errorf("JSON(%s) = %s, %v", encoded, safe, err)
		}
	})
}

func live(text string) bool {
	return !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) || strings.Contains(text, "##[")
}

func TestAPatchKeepsHowAFileIsSavedAndNothingThatActs(t *testing.T) {
	for diff, want := range map[string]string{
		"-\ufeffa: f\xfcr\r\n+\tb\n":      "-\ufeffa: f\xfcr\r\n+\tb\n",
		"   ::error::a\n # \x1b[2J\x9b\n": "   \\x3a:error::a\n # \\x1b[2J\\x9b\n",
		"+a\r::error::b\n":                "+a\\r::error::b\n",
	} {
		if got := inert.Patch(diff); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
