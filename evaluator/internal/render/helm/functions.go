package helm

import (
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"math/big"
	"strings"
	"sync"
	"text/template"
	"time"

	"github.com/crdpolicy/crdpolicy/evaluator/internal/manifest"
)

// steadyLetters is what every random text is cut from. A value is thus the same wherever it is drawn, and a template
// that is added does not change the others.
const steadyLetters = "zqxjkvwy"

// certificate has the fields of Sprig's own type.
type certificate struct{ Cert, Key string }

// steadyFunctions replaces the functions that draw on chance and time, so that every run reports the same objects,
// a baseline holds, and a diff shows no change where the author made none.
func steadyFunctions() template.FuncMap {
	draw := func(alphabet string) func(int) string {
		return func(count int) string {
			count = min(max(count, 0), manifest.MaxObjectSize)
			return strings.Repeat(alphabet, count/len(alphabet)+1)[:count]
		}
	}
	letters := draw(steadyLetters)
	issue := func(...any) (certificate, error) { return steadyCertificate() }
	digest := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return hex.EncodeToString(sum[:])[:53]
	}
	return template.FuncMap{
		"randAlphaNum": letters, "randAscii": letters, "randAlpha": letters,
		"randNumeric": draw(steadyDigits),
		"randBytes":   func(count int) string { return base64.StdEncoding.EncodeToString([]byte(letters(count))) },
		"randInt":     func(least, _ int) int { return least },
		"shuffle":     func(text string) string { return text },
		"uuidv4":      func() string { return "e" + steadyDigits + "-abcd-4abc-8abc-0123456789ab" },
		"now":         func() time.Time { return time.Date(2030, time.June, 15, 12, 0, 0, 0, time.UTC) },
		"bcrypt":      func(password string) string { return "$2a$10$" + digest(password) },
		"htpasswd":    func(user, password string) string { return user + ":$2a$10$" + digest(password) },
		"encryptAES":  func(password, text string) string { return digest(password + text)[:44] },

		"genCA": issue, "genCAWithKey": issue, "genSelfSignedCert": issue, "genSelfSignedCertWithKey": issue,
		"genSignedCert": issue, "genSignedCertWithKey": issue,
		"genPrivateKey": func(string) (string, error) {
			issued, err := steadyCertificate()
			return issued.Key, err
		},
	}
}

const steadyDigits = "7391846"

// steadyCertificate parses as a real one does. Ed25519 signs without chance.
var steadyCertificate = sync.OnceValues(func() (certificate, error) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	subject := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotBefore: time.Unix(0, 0), NotAfter: time.Unix(1<<32, 0), IsCA: true, BasicConstraintsValid: true,
	}
	signed, signing := x509.CreateCertificate(nil, subject, subject, key.Public(), key)
	private, encoding := x509.MarshalPKCS8PrivateKey(key)
	return certificate{
		Cert: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		Key:  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})),
	}, errors.Join(signing, encoding)
})

// isRandom reports whether a name has a part that Helm would draw anew.
func isRandom(name string) bool {
	return strings.Contains(strings.ToLower(name), steadyLetters[:3]) || strings.Contains(name, steadyDigits[:4])
}
