package report

import (
	"encoding/json"
	"io"

	"github.com/crdpolicy/crdpolicy/evaluator/result"
	"github.com/crdpolicy/crdpolicy/internal/inert"
)

// jsonFormat writes the report as it is, with nothing folded.
type jsonFormat struct{}

func (jsonFormat) Write(w io.Writer, report *result.Report) error {
	return writeJSON(w, report)
}

func writeJSON(w io.Writer, value any) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	_, err = w.Write(append(inert.JSON(encoded), '\n'))
	return err
}
