// Wordgen lists the words of which the linked libraries make their errors. Package secret lets no others through.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const module = "github.com/crdpolicy/crdpolicy"

var (
	// speakers are the packages whose errors reach a user from a build.
	speakers = regexp.MustCompile(`^(text/template|encoding/(json|base64|base32)|strconv|reflect|regexp/syntax|io|os|time|archive/tar|compress/gzip|net/url|` +
		`helm\.sh/|sigs\.k8s\.io/(kustomize|yaml|json)|go\.yaml\.in/|gopkg\.in/(yaml|evanphx)|github\.com/(Masterminds|BurntSushi|evanphx|fluxcd|spf13/cast|santhosh-tekuri)|` +
		`k8s\.io/apimachinery/pkg/util/(yaml|validation|strategicpatch|mergepatch)|k8s\.io/apimachinery/pkg/labels|` +
		module + `/evaluator/internal/(render|workspace))`)
	// shapes are those whose types and fields are named in errors of decoding.
	shapes   = regexp.MustCompile(`^(helm\.sh/helm/v4/pkg/chart/(v2|common)|sigs\.k8s\.io/kustomize/(api/types|kyaml/resid))$`)
	failing  = regexp.MustCompile(`(?i)err|fail|wrap|panic|^New$`)
	verb     = regexp.MustCompile(`%[-+# \d.\[\]*]*[a-zA-Z]`)
	word     = regexp.MustCompile(`[\w-]+`)
	isLetter = regexp.MustCompile(`^[a-zA-Z][a-zA-Z_-]+(8|16|32|64|6902)?$`)
)

// unwritten are words that reach an error from the runtime, the system or a table.
const unwritten = `a i s t v1 v2 interface map struct func chan slice array ptr runtime dereference address memory bounds
	lstat stat open read readlink evalsymlink denied permission symbolic levels directory exist exists
	null str seq bool int float binary timestamp noNs noGrp noVer noKind noName UTF-8 U`

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: wordgen FILE")
	}
	found, err := collect()
	if err == nil {
		err = os.WriteFile(os.Args[1], []byte(strings.Join(slices.Sorted(maps.Keys(found)), "\n")+"\n"), 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}

type wordSet map[string]bool

func collect() (wordSet, error) {
	listing, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}}	{{.Dir}}	{{join .GoFiles " "}}`, module+"/cmd/crdpolicy").Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	found := wordSet{}
	for _, name := range slices.Concat(strings.Fields(unwritten), types.Universe.Names()) {
		found[name] = true
	}
	for line := range strings.Lines(string(listing)) {
		columns := strings.Split(line, "\t")
		if !speakers.MatchString(columns[0]) {
			continue
		}
		for name := range strings.FieldsSeq(columns[2]) {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(columns[1], name), nil, parser.SkipObjectResolution)
			if err != nil {
				return nil, err
			}
			found.addFile(file, shapes.MatchString(columns[0]))
		}
	}
	return found, nil
}

func (s wordSet) addFile(file *ast.File, hasShapes bool) {
	s.add(file.Name.Name)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			if failing.MatchString(lastName(node.Fun)) {
				s.addStrings(node)
			}
		case *ast.CompositeLit:
			if failing.MatchString(lastName(node.Type)) {
				s.addStrings(node)
			}
		case *ast.ValueSpec:
			if failing.MatchString(node.Names[0].Name) {
				s.addStrings(node)
			}
		case *ast.FuncDecl:
			if failing.MatchString(node.Name.Name) {
				s.addStrings(node)
			}
		case *ast.TypeSpec:
			if hasShapes || strings.HasSuffix(node.Name.Name, "Error") {
				s.add(node.Name.Name)
			}
		case *ast.Field:
			if hasShapes && node.Tag != nil {
				s.addStrings(node.Tag)
			}
		}
		return true
	})
}

func lastName(expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.Ident:
		return expression.Name
	case *ast.SelectorExpr:
		return expression.Sel.Name
	}
	return ""
}

func (s wordSet) addStrings(root ast.Node) {
	for node := range ast.Preorder(root) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value) // It has been parsed.
			s.add(verb.ReplaceAllString(text, " "))
		}
	}
}

func (s wordSet) add(text string) {
	for _, w := range word.FindAllString(text, -1) {
		if isLetter.MatchString(w) {
			s[w] = true
		}
	}
}
