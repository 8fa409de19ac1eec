package helm

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
	"github.com/crdpolicy/crdpolicy/evaluator/internal/target"
)

// newestPatch stands for the newest patch of a minor: it meets every lower bound that the real one meets.
const newestPatch = 99

// capabilities describes the target as Helm would discover it: each API as "group/version" and "group/version/Kind".
func capabilities(on *target.Target, more []string) *common.Capabilities {
	served := map[string]bool{}
	for apiVersion, kinds := range on.APIs {
		for kind, api := range kinds {
			if api.State == target.Served {
				served[apiVersion], served[apiVersion+"/"+kind] = true, true
			}
		}
	}
	for _, api := range more {
		served[api] = true
		if last := strings.LastIndexByte(api, '/'); strings.Count(api, "/") == 2 {
			served[api[:last]] = true
		}
	}

	patch := newestPatch
	if on.Patch != nil {
		patch = *on.Patch
	}
	return &common.Capabilities{
		KubeVersion: common.KubeVersion{Version: fmt.Sprintf("v1.%d.%d", on.Minor, patch), Major: "1", Minor: strconv.Itoa(on.Minor)},
		APIVersions: slices.Sorted(maps.Keys(served)),
		HelmVersion: common.DefaultCapabilities.HelmVersion,
	}
}

// longestRange bounds the lists of numbers that a template may ask for.
const longestRange = 1 << 20

// steadyFunctions replaces the functions that put chance and time into names, so that every run reports the same
// objects and a baseline holds. It bounds those that could take all memory in one call.
func steadyFunctions() template.FuncMap {
	const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	chance := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // It is meant to be predictable.
	draw := func(alphabet string) func(int) string {
		return func(count int) string {
			text := make([]byte, min(max(count, 0), manifest.MaxObjectSize))
			for i := range text {
				text[i] = alphabet[chance.IntN(len(alphabet))]
			}
			return string(text)
		}
	}
	hex := draw(digits + "abcdef")
	return template.FuncMap{
		"randAlphaNum": draw(digits + letters),
		"randAscii":    draw(digits + letters),
		"randAlpha":    draw(letters),
		"randNumeric":  draw(digits[1:]),
		"uuidv4":       func() string { return hex(8) + "-" + hex(4) + "-4" + hex(3) + "-8" + hex(3) + "-" + hex(12) },
		"now":          func() time.Time { return time.Date(2030, time.June, 15, 12, 0, 0, 0, time.UTC) },
		"until":        until,
		"repeat":       repeat,
	}
}

func until(count int) ([]int, error) {
	if count > longestRange || count < -longestRange {
		return nil, fmt.Errorf("a range may have %d numbers at most", longestRange)
	}
	numbers := make([]int, max(count, -count))
	for i := range numbers {
		if numbers[i] = i; count < 0 {
			numbers[i] = -i
		}
	}
	return numbers, nil
}

func repeat(count int, text string) (string, error) {
	if count < 0 || text != "" && count > manifest.MaxObjectSize/len(text) {
		return "", errors.New("the count is negative, or the text would be larger than any object")
	}
	return strings.Repeat(text, count), nil
}
