package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/crdpolicy/crdpolicy/evaluator/report"
)

const marker = "Zq7xK9vW3pLm"

// damage makes one mistake of the kind that people make, in a line of a file. It leaves the marker whole, and the
// words by which anyone could tell that it is a secret.
func damage(random *rand.Rand, text string) string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	at := random.IntN(len(lines))
	for range 2 {
		if !strings.Contains(lines[at], "MARKER") {
			at = random.IntN(len(lines))
		}
	}
	replace := func(old, with string) func(string) string {
		return func(line string) string { return strings.Replace(line, old, with, 1) }
	}
	mistakes := []func(string) string{
		func(line string) string { return "---\n" + line }, func(line string) string { return "\t" + line },
		func(line string) string { return "   " + line }, func(line string) string { return strings.TrimLeft(line, " ") },
		func(line string) string { return line + "\n" + line }, func(line string) string { return line + ": x" },
		replace(": MARKER", ":MARKER"), replace("=MARKER", " MARKER"), replace("MARKER", `"MARKER`), replace("MARKER", "*MARKER"),
		replace("MARKER", "[MARKER]"), replace("MARKER", "{MARKER}"), replace("MARKER", "{a: MARKER}"), replace("MARKER", "!!int MARKER"),
		replace("MARKER", "!MARKER"), replace("MARKER", "@MARKER"), replace("MARKER", "${MARKER"), replace("MARKER", "{{ MARKER }}"),
		replace("MARKER", "MARKER\xff"), replace("BASE64", "MARKER!"), replace("}", ""), replace("- ", ""),
	}
	lines[at] = mistakes[random.IntN(len(mistakes))](lines[at])
	return strings.Join(lines, "\n") + "\n"
}

func TestNoCommandPrintsASecret(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/secrets.txtar")
	if err != nil {
		t.Fatal(err)
	}
	encoded := base64.StdEncoding.EncodeToString([]byte(marker))
	leak := regexp.MustCompile("(?i).{0,120}(" + marker[:6] + "|" + encoded[:8] + ").{0,60}")
	write := func(dir string, files []txtar.File, secret string) {
		for _, file := range files {
			text := strings.NewReplacer("MARKER", secret, "BASE64", base64.StdEncoding.EncodeToString([]byte(secret))).Replace(string(file.Data))
			path := filepath.Join(dir, file.Name)
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
	}
	t.Chdir(t.TempDir())
	t.Setenv("CRDPOLICY_CACHE", t.TempDir())
	random, formats := rand.New(rand.NewPCG(*seed, 0)), report.Names()
	for round := range *rounds {
		damaged := slices.Clone(archive.Files)
		var changed []txtar.File
		for i, file := range damaged {
			if round > 0 && random.IntN(3) == 0 {
				damaged[i].Data = []byte(damage(random, string(file.Data)))
				changed = append(changed, damaged[i])
			}
		}
		write("old", archive.Files, marker+"0")
		write("new", damaged, marker)
		format := formats[round%len(formats)]
		for _, line := range []string{
			"eval --verbose new", "eval -o json new", "eval -o " + format + " new", "diff -o markdown --verbose old new", "diff -o " + format + " new old",
			"render new", "matrix --verbose new", "fix new", "fix -o json new", "eval new/plain.yaml new/base/secret.env new/chart/values.yaml",
		} {
			var output bytes.Buffer
			app := newApp(&output, &output)
			args, err := arrange(app, append(strings.Fields(line), "-b", "k8s-1.34"))
			if err != nil {
				t.Fatal(err)
			}
			fmt.Fprint(&output, app.RunContext(t.Context(), append([]string{app.Name}, args...)))
			if found := leak.FindString(output.String()); found != "" {
				t.Fatalf("round %d, %s: %s\n%s\n%s", round, line, found, txtar.Format(&txtar.Archive{Files: changed}), &output)
			}
			if round == 0 && line == "render new" && strings.Count(output.String(), "\nkind: Secret") != 7 {
				t.Errorf("the clean tree must build:\n%s", &output)
			}
		}
	}
}
