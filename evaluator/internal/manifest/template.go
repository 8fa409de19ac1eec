package manifest

import (
	"regexp"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

func isOpenShiftTemplate(d *Document) bool {
	if d.Text("kind") != "Template" {
		return false
	}
	apiVersion, objects := d.Text("apiVersion"), d.Object.Get(ast.InternedTerm("objects"))
	return (apiVersion == "template.openshift.io/v1" || apiVersion == "v1") && objects != nil && isListOrNull(objects)
}

// appendTemplate adds the objects that `oc process` makes of a Template, after the faults that would stop it.
func (t *text) appendTemplate(documents []*Document, p piece, template *Document) []*Document {
	if problems := templateProblems(template); problems != nil {
		at := problems[0].At
		documents = append(documents, &Document{File: t.file, Line: at.Line, Problems: problems, Locator: fixedLocator(at), text: t})
	}
	values := parametersOf(template)
	labels, _ := ValueAt(template.Object, "labels").(ast.Object)
	first := len(documents)
	documents = t.appendContents(documents, p, ast.InternedTerm("objects"), func(item *ast.Term) *ast.Term {
		return values.substitute(processed(item, labels))
	})
	for _, d := range documents[first:] {
		// What a parameter with no value stands for is given when the Template is processed.
		d.Walked = values.unset
	}
	return documents
}

// processed gives an object of a Template its labels and its API group, and takes away a namespace that is no parameter.
func processed(item *ast.Term, labels ast.Object) *ast.Term {
	object, isObject := item.Value.(ast.Object)
	if !isObject {
		return item
	}
	written := Document{Object: object}
	if group := legacyGroup(written.Text("kind")); group != "" && written.Text("apiVersion") == "v1" {
		object = withField(object, "apiVersion", ast.String(group+".openshift.io/v1"))
	}
	metadata, hasMetadata := ValueAt(object, "metadata").(ast.Object)
	if !hasMetadata {
		return ast.NewTerm(object)
	}
	if namespace := written.Text("metadata", "namespace"); namespace != "" && !strings.Contains(namespace, "${") {
		metadata = withField(metadata, "namespace", ast.String(""))
	}
	if labels != nil {
		own, _ := ValueAt(metadata, "labels").(ast.Object)
		labels.Foreach(func(key, value *ast.Term) {
			if text, isText := value.Value.(ast.String); isText {
				own = withField(own, string(key.Value.(ast.String)), text)
				metadata = withField(metadata, "labels", own)
			}
		})
	}
	return ast.NewTerm(withField(object, "metadata", metadata))
}

// withField gives a copy of an object, which may be nil, with one field set.
func withField(object ast.Object, name string, value ast.Value) ast.Object {
	var pairs [][2]*ast.Term
	if object != nil {
		object.Foreach(func(key, child *ast.Term) { pairs = append(pairs, ast.Item(key, child)) })
	}
	return ast.NewObject(lastOfEachKey(append(pairs, ast.Item(ast.StringTerm(name), ast.NewTerm(value))))...)
}

// legacyGroup names the group, before ".openshift.io", of a stored kind that OpenShift 3 served as v1.
func legacyGroup(kind string) string {
	switch kind {
	case "DeploymentConfig":
		return "apps"
	case "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "RoleBindingRestriction":
		return "authorization"
	case "Build", "BuildConfig":
		return "build"
	case "Image", "ImageSignature", "ImageStream", "ImageStreamImport", "ImageStreamMapping", "ImageStreamTag":
		return "image"
	case "ClusterNetwork", "EgressNetworkPolicy", "HostSubnet", "NetNamespace":
		return "network"
	case "OAuthAccessToken", "OAuthAuthorizeToken", "OAuthClient", "OAuthClientAuthorization":
		return "oauth"
	case "Project", "ProjectRequest":
		return "project"
	case "ClusterResourceQuota":
		return "quota"
	case "Route":
		return "route"
	case "SecurityContextConstraints":
		return "security"
	case "Template":
		return "template"
	case "Group", "Identity", "User", "UserIdentityMapping":
		return "user"
	}
	return ""
}

// parameters holds the values of an OpenShift Template. A parameter without one stays a placeholder.
type parameters struct {
	values map[string]string
	// room is how many more bytes substitution may add. Past it, references stay as they are.
	room int
	// unset says that a reference was left as it is.
	unset bool
}

func parametersOf(template *Document) *parameters {
	p := &parameters{values: map[string]string{}, room: MaxObjectSize}
	if declared := template.Get(NewPath("parameters")); declared != nil {
		if list, ok := declared.Value.(*ast.Array); ok {
			list.Foreach(p.declare)
		}
	}
	return p
}

func (p *parameters) declare(parameter *ast.Term) {
	object, ok := parameter.Value.(ast.Object)
	if !ok {
		return
	}
	fields := Document{Object: object}
	if value := fields.Text("value"); value != "" {
		p.values[fields.Text("name")] = value
	}
}

var parameterReference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{\w+\}|^\$\{\{\w+\}\}$`)
})

// substitute does what `oc process` does: ${NAME} is text, and a string that is just ${{NAME}} is read as JSON.
func (p *parameters) substitute(term *ast.Term) *ast.Term {
	switch value := term.Value.(type) {
	case ast.String:
		text := p.expand(string(value))
		if text != string(value) && strings.HasPrefix(string(value), "${{") {
			if typed, err := termOfJSON([]byte(text)); err == nil {
				return typed
			}
		}
		return ast.StringTerm(text)
	case *ast.Array:
		items := make([]*ast.Term, value.Len())
		for i := range items {
			items[i] = p.substitute(value.Elem(i))
		}
		return ast.ArrayTerm(items...)
	case ast.Object:
		pairs := make([][2]*ast.Term, 0, value.Len())
		value.Foreach(func(key, child *ast.Term) {
			pairs = append(pairs, ast.Item(ast.StringTerm(p.expand(string(key.Value.(ast.String)))), p.substitute(child)))
		})
		return ast.ObjectTerm(lastOfEachKey(pairs)...)
	}
	return term
}

func (p *parameters) expand(text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	return parameterReference().ReplaceAllStringFunc(text, func(reference string) string {
		value, known := p.values[strings.Trim(reference, "${}")]
		if !known || len(value) > p.room {
			p.unset = true
			return reference
		}
		p.room -= len(value)
		return value
	})
}
