package result

// Matrix says which targets take the manifests. Its JSON form is the output of `matrix -o json`.
type Matrix struct {
	SchemaVersion int            `json:"schemaVersion"`
	Targets       []TargetCounts `json:"targets"`
	// Whole is the row of all inputs together. It leaves out bases that only a kustomization uses.
	Whole Row   `json:"whole"`
	Rows  []Row `json:"rows"`
	// Common holds the errors that every target has. They are counted in Targets, and left out of the rows.
	Common  []Violation `json:"common"`
	Notices []string    `json:"notices"`
}

// TargetCounts is what Eval reports for one target, in numbers.
type TargetCounts struct {
	Bundle    string `json:"bundle"`
	Errors    int    `json:"errors"`
	Warnings  int    `json:"warnings"`
	Unchecked int    `json:"unchecked"`
}

// Support says how a target takes a row.
type Support string

// The degrees of support, from the best.
const (
	Clean    Support = "clean"    // installs, and nothing is dropped
	Installs Support = "installs" // kubectl and Helm succeed with their validation on, but a field is lost
	Refused  Support = "refused"  // by the server or by the client
	Unknown  Support = "unknown"  // nothing of it could be judged
	Skipped  Support = "skipped"  // the configuration gives the row other targets
)

// Row is a chart, a kustomization or a folder.
type Row struct {
	Name string `json:"name"`
	// Objects and Judged are counted on the target that can judge most of the row.
	Objects int `json:"objects"`
	Judged  int `json:"judged"`
	// Support has an entry for each of Matrix.Targets.
	Support  []Support `json:"support"`
	Installs []Range   `json:"installs"`
	Clean    []Range   `json:"clean"`
	// Blocking holds, for a row that installs nowhere, what stops it on the target where least does.
	Blocking []Limit `json:"blocking"`
	// HasCommon says that some of Matrix.Common are the row's.
	HasCommon bool `json:"hasCommon"`
}

// Range is a run of targets, ends included.
type Range struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Before and After hold what goes wrong on the targets next to the range.
	Before []Limit `json:"before"`
	After  []Limit `json:"after"`
}

// Limit is a finding that sets the end of a Range.
type Limit struct {
	Violation
	// Subject names the construct in a word or two.
	Subject string `json:"subject"`
}
