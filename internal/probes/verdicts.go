package probes

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
)

// Answer is what a server did with a document.
type Answer string

// The answers of a server.
const (
	Accepted Answer = "accepted"
	Invalid  Answer = "invalid"
	Unserved Answer = "unserved"
	Unjudged Answer = "unjudged" // it depended on that one cluster or build
)

// Verdict is one server's answer to one document.
type Verdict struct {
	Answer Answer `json:"answer"`
	// ServerSide is the answer to an update by server-side apply. Answer is then that to a client-side one.
	ServerSide Answer `json:"serverSide,omitempty"`
	// Dropped holds the fields that were set and not stored.
	Dropped []string `json:"dropped,omitempty"`
	// Emptied holds zero values that were not stored, and values stored in another form. Reporting them is optional.
	Emptied    []string `json:"emptied,omitempty"`
	Deprecated bool     `json:"deprecated,omitempty"`
	// Message is the server's reason or warning. Releases that differ in nothing else share the newest one's.
	Message string `json:"message,omitempty"`
}

func (v *Verdict) sameOutcome(other *Verdict) bool {
	return v.Answer == other.Answer && v.ServerSide == other.ServerSide && v.Deprecated == other.Deprecated &&
		slices.Equal(v.Dropped, other.Dropped) && slices.Equal(v.Emptied, other.Emptied)
}

// row is a line of a .verdicts file.
type row struct {
	ID       string   `json:"id"`
	Releases Releases `json:"on"`
	Verdict
}

func (s *Set) readVerdicts() error {
	text, err := os.ReadFile(s.verdictsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	documents := map[string]*Document{}
	for _, probe := range s.Probes {
		for _, document := range probe.Documents {
			documents[document.ID] = document
		}
	}
	for i, line := range slices.Collect(bytes.Lines(text)) {
		var r row
		if err := json.Unmarshal(line, &r); err != nil {
			return fmt.Errorf("%s:%d: %w", s.verdictsFile, i+1, err)
		}
		if documents[r.ID] == nil {
			return fmt.Errorf("%s:%d: there is no document %s; delete its lines", s.verdictsFile, i+1, r.ID)
		}
		for _, minor := range r.Releases {
			documents[r.ID].Verdicts[minor] = r.Verdict
		}
	}
	return nil
}

// Save writes the set's verdicts, a line for each outcome of each document.
func (s *Set) Save() error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, probe := range s.Probes {
		for _, document := range probe.Documents {
			for _, r := range document.rows() {
				if err := encoder.Encode(r); err != nil {
					return err
				}
			}
		}
	}
	return os.WriteFile(s.verdictsFile, text.Bytes(), 0o600)
}

func (d *Document) rows() []*row {
	var rows []*row
	for _, minor := range slices.Sorted(maps.Keys(d.Verdicts)) {
		verdict := d.Verdicts[minor]
		i := slices.IndexFunc(rows, func(r *row) bool { return r.sameOutcome(&verdict) })
		if i < 0 {
			i, rows = len(rows), append(rows, &row{ID: d.ID})
		}
		rows[i].Releases, rows[i].Verdict = append(rows[i].Releases, minor), verdict
	}
	return rows
}
