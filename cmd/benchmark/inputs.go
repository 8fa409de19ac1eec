package main

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
)

//go:embed inputs.tmpl
var templateText string

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"every": func(period, n int) bool { return n%period == 0 },
	"upTo":  func(limit, n int) int { return 1 + n%limit },
}).Parse(templateText))

func render(name string, n int) string {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name, n); err != nil {
		panic(err) // the templates are our own
	}
	return strings.TrimLeft(text.String(), "\n")
}

// madeUp gives objects in about the shares that public charts have them. No two are the same.
func madeUp(count int) iter.Seq[string] {
	kinds := strings.Fields(`deployment service role binding statefulset service configmap account deployment binding
		role claim daemonset service job deployment binding role budget`)
	return func(yield func(string) bool) {
		for n := range count {
			if !yield(render(kinds[n%len(kinds)], n)) {
				return
			}
		}
	}
}

// varied repeats the documents up to the count, with other names in each round.
func varied(documents []string, count int) iter.Seq[string] {
	name := regexp.MustCompile(`(?m)^(  name: ["']?)([a-z])`)
	return func(yield func(string) bool) {
		for n := range count {
			document := documents[n%len(documents)]
			if round := n / len(documents); round > 0 {
				document = name.ReplaceAllString(document, fmt.Sprintf("${1}r%d${2}", round))
			}
			if !yield(document) {
				return
			}
		}
	}
}

// writeTree writes two documents to a file, and 500 to a folder.
func writeTree(root string, documents iter.Seq[string]) error {
	n, text := 0, ""
	for document := range documents {
		text += "---\n" + document
		if n++; n%2 == 1 {
			continue
		}
		if err := writeFile(filepath.Join(root, fmt.Sprintf("team%d/app%d.yaml", (n-1)/500, n/2)), text); err != nil {
			return err
		}
		text = ""
	}
	return nil
}

func writeFile(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

// eachDocument cuts every file under root at its "---" lines.
func eachDocument(root string, use func(document string)) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		for document := range strings.SplitSeq("\n"+string(text), "\n---\n") {
			if strings.TrimSpace(document) != "" {
				use(strings.Trim(document, "\n") + "\n")
			}
		}
		return err
	})
}

func readTree(root string) (documents []string, err error) {
	err = eachDocument(root, func(document string) { documents = append(documents, document) })
	if err == nil && documents == nil {
		err = fmt.Errorf("no document in %s", root)
	}
	return documents, err
}

func writeStream(path, root string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	err = eachDocument(root, func(document string) { _, _ = out.WriteString("---\n" + document) })
	return errors.Join(err, out.Flush(), file.Close())
}

// writeDefinitions writes CRDs that are rich in CEL rules, each with a few resources.
func writeDefinitions(root string) error {
	var failures []error
	for n := range 40 {
		failures = append(failures, writeFile(filepath.Join(root, fmt.Sprintf("route%d.yaml", n)), render("crd", n)))
	}
	return errors.Join(failures...)
}

func copyDefinitions(from, to string) error {
	documents, err := readTree(from)
	for n, document := range documents {
		if strings.Contains("\n"+document, "\nkind: CustomResourceDefinition") {
			err = errors.Join(err, writeFile(filepath.Join(to, fmt.Sprintf("crd%d.yaml", n)), document))
		}
	}
	return err
}
