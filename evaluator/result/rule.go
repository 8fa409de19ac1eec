package result

// Rule describes one rule, as its METADATA gives it.
type Rule struct {
	// ID is "category/cause".
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description"`
	// Effect and Severity are the rule's defaults; a finding may have others.
	Effect   Effect   `json:"effect"`
	Severity Severity `json:"severity"`
	// Needs says what the rule needs beyond one object: "facts" from Go, or several "documents".
	// Only a rule that needs nothing runs in Gatekeeper, conftest and stock OPA.
	Needs   string  `json:"needs,omitempty"`
	Example Example `json:"example,omitzero"`
}

// Example shows a rule firing on one target, and the same manifest mended.
type Example struct {
	Target  string `json:"target"`
	Failing string `json:"failing"`
	Mended  string `json:"mended"`
	// Before is the earlier edition of the CRD, for a rule that judges a change.
	Before string `json:"before,omitempty"`
}
