// Package target turns the name of a target into the data that the rules read about it.
package target

import (
	"encoding/json"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// FormatVersion is the version of Target's JSON form, which built bundles store.
const FormatVersion = 1

// Target is the history of Kubernetes cut for one cluster. Rules see its JSON form as host.target.
// It is never changed once made, so goroutines may share it.
type Target struct {
	Format       int    `json:"format"`
	Name         string `json:"name"`         // "k8s-1.11", "k8s-1.11.2", "openshift-3.11"
	Title        string `json:"title"`        // "Kubernetes 1.11", for messages
	Distribution string `json:"distribution"` // "kubernetes" or "openshift"
	Release      string `json:"release"`      // of Kubernetes: "1.11"
	Minor        int    `json:"minor"`
	Patch        *int   `json:"patch,omitempty"` // nil for the newest
	// Vendor is what the server's version has after the patch, such as "-eks-a737599".
	Vendor string `json:"vendor,omitempty"`
	Client string `json:"client"` // "kubectl 1.11.2", for messages
	// ClientVersion is set where the client's version was given, and is not taken to be the target's.
	ClientVersion string `json:"clientVersion,omitempty"`
	// OpenShift is the version of that distribution: "3.11" or "3.11.188".
	OpenShift string `json:"openshift,omitempty"`

	// APIs holds every built-in kind of any release, by apiVersion and kind.
	APIs map[string]map[string]*API `json:"apis"`
	// Types holds the types that served APIs reach, by names such as "apps.v1.DeploymentSpec", and AnyObject.
	// The copy of a type that is made for one context has "@" and that context after its name.
	Types   map[string]*Type  `json:"types"`
	Formats map[string]Format `json:"formats"`

	// Gates holds the feature gates that are on, those whose switch is gone for good included.
	Gates map[string]bool `json:"gates"`
	// GatesOnFrom gives the release that turns a gate on by default, for gates that are off here.
	GatesOnFrom map[string]string `json:"gatesOnFrom"`
	// Behaviours holds the named behaviours of server and client that this target shows.
	Behaviours map[string]bool `json:"behaviours"`
	// EarlierPatches names the patches ("1.11.0 to 1.11.2") that show a behaviour which the newest does not.
	// It is empty where the patch was given.
	EarlierPatches map[string]string `json:"earlierPatches"`
	// FixedIn names the patch of the distribution ("OpenShift 3.11.188") that ends a behaviour which this target shows.
	FixedIn map[string]string `json:"fixedIn"`
	// Spans gives the releases of every behaviour, shown here or not.
	Spans map[string]Span `json:"spans"`
	// Tables holds the lookup tables of single rules, with the entries that apply to this target.
	Tables map[string]json.RawMessage `json:"tables"`

	// CRDs are those of the cluster that the target was captured from.
	CRDs []json.RawMessage `json:"crds,omitempty"`
	// Admission holds that cluster's objects which admission reads: Namespaces, limits, quotas and policies.
	Admission []json.RawMessage `json:"admission,omitempty"`
	// Notices are shown once to whoever uses the target.
	Notices []string `json:"notices,omitempty"`
}

// APIOf gives the built-in API of a document, served here or not, and nil for any other kind.
func (t *Target) APIOf(d *manifest.Document) *API {
	return t.APIs[d.Text("apiVersion")][d.Text("kind")]
}

// AnyObject names the open type of an object whose kind has no type here: only its metadata is known.
const AnyObject = "meta.v1.Object"

// Span is the first and last release of something. An empty end is open.
type Span struct {
	Since string `json:"since,omitempty"`
	Until string `json:"until,omitempty"`
}

// State says whether a target serves an API.
type State string

// The states of an API.
const (
	Served  State = "served"
	Off     State = "off" // in the release, but only with --runtime-config or a gate
	Removed State = "removed"
	Future  State = "future"
)

// API is one kind in one version.
type API struct {
	Span               // the releases that serve it by default
	State       State  `json:"state"`
	Type        string `json:"type,omitempty"` // empty where the release's types are not known
	Plural      string `json:"plural"`
	Namespaced  bool   `json:"namespaced"`
	Gate        string `json:"gate,omitempty"`        // that it needs besides --runtime-config
	Deprecated  string `json:"deprecated,omitempty"`  // the release that deprecated it, if not after this one
	Removed     string `json:"removed,omitempty"`     // the release that removes it, done or announced
	Replacement string `json:"replacement,omitempty"` // an apiVersion of the same kind that this target serves
	Advice      string `json:"advice,omitempty"`      // what to do where there is no Replacement
}

// Type is a structure of the API.
type Type struct {
	// Family is the name without a version, such as "apps.DeploymentSpec". Rules and tables use it.
	Family string            `json:"family"`
	Fields map[string]*Field `json:"fields"`
	// Open says that other fields are kept.
	Open bool `json:"open,omitempty"`
	// Elsewhere holds the fields that only other releases have.
	Elsewhere map[string]Absent `json:"elsewhere,omitempty"`
}

// Absent is a field that only other releases have.
type Absent struct {
	Span // the releases that keep it by default, or else those that have it
	Filled

	// GatedSince is set where releases before Since have the field behind a gate that is off. It is the first of them.
	GatedSince string `json:"gatedSince,omitempty"`
}

// Filled says what a server writes into a field itself. At admission that is not the author's doing.
type Filled struct {
	Default   json.RawMessage `json:"default,omitempty"`
	ServerSet bool            `json:"serverSet,omitempty"` // to a value that varies
}

// The types of a Field that are not names in Target.Types.
const (
	String      = "string"
	Boolean     = "boolean"
	Int32       = "int32"
	Int64       = "int64"
	Number      = "number"
	Bytes       = "bytes"
	Quantity    = "quantity"
	IntOrString = "int-or-string"
	Time        = "time"
	Any         = "any"
	Schema      = "schema" // a CRD's JSONSchemaProps, which the CRD rules walk themselves
)

// The collections that a Field's values can be in.
const (
	List       = "list"
	Map        = "map"
	MapOfLists = "map-of-lists"
)

// How little the server looks at what lies below a Field.
const (
	Decoded   = "decoded"   // stored, but never validated
	Discarded = "discarded" // decoded and thrown away, as a status is
)

// Field is one field of a Type, with the checks that concern it alone.
// Enum, Format, Min and Max apply to each value of a collection.
type Field struct {
	Type  string `json:"type"`
	In    string `json:"in,omitempty"`
	Below string `json:"below,omitempty"`
	Filled

	// GatedOff names the gate for want of which the server drops the field, or refuses it if GateRefuses.
	GatedOff    string       `json:"gatedOff,omitempty"`
	GateRefuses bool         `json:"gateRefuses,omitempty"`
	Deprecated  *Deprecation `json:"deprecated,omitempty"`

	// Pointer says that the server tells "" and 0 from an absent value. Otherwise they count as absent.
	Pointer  bool     `json:"pointer,omitempty"`
	Required bool     `json:"required,omitempty"`
	Enum     []string `json:"enum,omitempty"`
	// EnumElsewhere holds the values that only other releases take.
	EnumElsewhere map[string]Span `json:"enumElsewhere,omitempty"`
	// Format and KeyFormat are names in Target.Formats, for string values and for a map's keys.
	Format    string `json:"format,omitempty"`
	KeyFormat string `json:"keyFormat,omitempty"`
	Min       *int64 `json:"min,omitempty"`
	Max       *int64 `json:"max,omitempty"`
	// Unique names the field whose value no two items of the list may share.
	Unique string `json:"unique,omitempty"`
}

// Deprecation says since when a field is on its way out, and what to do.
type Deprecation struct {
	Since  string `json:"since"`
	Advice string `json:"advice"`
}

// Format is a syntax of strings.
type Format struct {
	// Patterns are RE2 expressions, all of which must match.
	Patterns  []string `json:"patterns"`
	MaxLength int      `json:"maxLength,omitempty"` // in characters
	// MaxPartLengths bounds the last parts between slashes.
	MaxPartLengths []int `json:"maxPartLengths,omitempty"`
	// Must completes the sentence "it must ...".
	Must string `json:"must"`
}
