package target

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crdpolicy/crdpolicy/bundles"
	"github.com/crdpolicy/crdpolicy/internal/history"
)

const (
	kubernetesPrefix = "k8s-"
	openShiftPrefix  = "openshift-"
)

// name is the name of a built-in target.
type name struct {
	prefix string
	version
	// vendor is what a distribution appends to the version, such as "-eks-a737599".
	vendor string
}

func (n name) String() string { return n.prefix + n.version.String() + n.vendor }

// minor returns the name without its patch.
func (n name) minor() name { return name{prefix: n.prefix, version: version{release: n.release}} }

// targetFile is a file of bundles/targets.
type targetFile struct {
	Kubernetes history.Release     `yaml:"kubernetes"`
	Behaviours map[string]override `yaml:"behaviours"`
	Gates      map[string]bool     `yaml:"gates"`
}

func readTargetFile(files fs.FS, n name) (targetFile, error) {
	var file targetFile
	err := readYAML(files, "targets/"+n.minor().String()+".yaml", &file)
	return file, err
}

// knownNames lists the built-in targets: Kubernetes and then OpenShift, each oldest first.
func knownNames(files fs.FS) []name {
	paths, _ := fs.Glob(files, "targets/*.yaml") // only a malformed pattern fails
	var names []name
	for _, file := range paths {
		if n, ok := parseName(strings.TrimSuffix(path.Base(file), ".yaml"), kubernetesPrefix); ok {
			names = append(names, n)
		}
	}
	slices.SortFunc(names, func(a, b name) int {
		return cmp.Or(cmp.Compare(a.prefix, b.prefix), cmp.Compare(a.release, b.release))
	})
	return names
}

var vendorSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([-+][0-9a-z]+(\.[0-9a-z]+)*)+$`) })

// parseName reads any spelling of one target. A bare version takes the implied prefix.
func parseName(text, implied string) (name, bool) {
	n := name{prefix: implied}
	text = strings.ToLower(text)
	for spelling, prefix := range map[string]string{kubernetesPrefix: kubernetesPrefix, openShiftPrefix: openShiftPrefix, "okd-": openShiftPrefix} {
		if rest, found := strings.CutPrefix(text, spelling); found {
			text, n.prefix = rest, prefix
			break
		}
	}
	if at := strings.IndexAny(text, "-+"); at > 0 && n.prefix == kubernetesPrefix && vendorSuffix().MatchString(text[at:]) {
		text, n.vendor = text[:at], text[at:]
	}
	var err error
	n.version, err = parseVersion(strings.TrimPrefix(text, "v"))
	return n, err == nil && (n.vendor == "" || n.exact)
}

// findName returns the built-in target that text names.
func findName(known []name, text, implied string) (name, bool) {
	if strings.EqualFold(text, "latest") {
		for _, n := range slices.Backward(known) {
			if n.prefix == implied {
				return n, true
			}
		}
	}
	n, ok := parseName(text, implied)
	return n, ok && slices.Contains(known, n.minor())
}

// expandName returns the built-in targets of a name or a range.
func expandName(known []name, text string) ([]name, error) {
	from, to, isRange := strings.Cut(text, "..")
	first, ok := findName(known, strings.TrimSpace(from), kubernetesPrefix)
	if !isRange && ok {
		return []name{first}, nil
	}
	last, lastOK := findName(known, strings.TrimSpace(to), first.prefix)
	switch {
	case !ok || !lastOK:
		return nil, unknownTarget(known, text)
	case first.prefix != last.prefix:
		return nil, fmt.Errorf("the range %s mixes Kubernetes and OpenShift", text)
	case first.release > last.release || (first.release == last.release && first.patch > last.newestPatch()):
		return nil, fmt.Errorf("the range %s runs backwards; write %s..%s", text, last, first)
	}
	names := []name{first}
	for _, n := range known {
		if n.prefix == first.prefix && n.release > first.release && n.release < last.release {
			names = append(names, n)
		}
	}
	return append(names, last), nil
}

func unknownTarget(known []name, text string) error {
	var runs []string
	for start := 0; start < len(known); {
		end := start
		for end+1 < len(known) && known[end+1].prefix == known[start].prefix && known[end+1].release == known[end].release+1 {
			end++
		}
		run := known[start].String()
		if end > start {
			run += " to " + known[end].String()
		}
		runs, start = append(runs, run), end+1
	}
	return fmt.Errorf("unknown target %q; the known ones are %s, latest, a range such as k8s-1.29..k8s-1.34, and the path of a built bundle",
		text, strings.Join(runs, ", "))
}

// Info describes a built-in target.
type Info struct {
	Name       string `json:"name"`
	Kubernetes string `json:"kubernetes"` // its release
	// OwnTypes says that the fields of the distribution's own kinds are known.
	OwnTypes bool `json:"ownTypes"`
}

// Known lists the built-in targets: Kubernetes and then OpenShift, each oldest first.
// It panics if the embedded files are malformed, which the package's tests rule out.
func Known() []Info {
	var own history.APIs
	if err := history.Read(bundles.FS, path.Join("history", history.OpenShiftFile), &own); err != nil {
		panic(err)
	}
	var infos []Info
	for _, n := range knownNames(bundles.FS) {
		file, err := readTargetFile(bundles.FS, n)
		if err != nil {
			panic(err)
		}
		ownTypes := n.prefix == kubernetesPrefix || slices.Contains(own.Releases, n.release)
		infos = append(infos, Info{Name: n.String(), Kubernetes: file.Kubernetes.String(), OwnTypes: ownTypes})
	}
	return infos
}

// KubernetesNames lists the targets of plain Kubernetes, oldest first.
func KubernetesNames() []string {
	var names []string
	for _, n := range knownNames(bundles.FS) {
		if n.prefix == kubernetesPrefix {
			names = append(names, n.String())
		}
	}
	return names
}
