package snapshot

import "testing"

func TestMentioningFindsANameHoweverItIsWritten(t *testing.T) {
	others := []string{"alpha", "beta", "gamma", "delta"}
	for _, c := range []struct{ name, text string }{
		{"web", "name: web"},
		{"web", "web"},
		{"web", `{"name":"web"}`},
		{"web", "{name: 'web', a: b}\r\n"},
		{"system:web-reader", "name: system:web-reader # ours\n"},
		{"pools.example.com", "name: >-\n  pools.example.com\n"},
		{"job-*", "generateName: job-\n"},
		{"größe", "name: größe\n"},
		{"..", "name: ..\n"},
	} {
		for _, names := range [][]string{{c.name}, append([]string{c.name}, others...)} {
			if !mentioning(names)([]byte(c.text)) {
				t.Errorf("%q is not found in %q", names, c.text)
			}
		}
	}
	for _, names := range [][]string{nil, others[:1], others} {
		if mentioning(names)([]byte("name: alpine\nkind: Pod")) {
			t.Errorf("%q is found in a text without them", names)
		}
	}
}
