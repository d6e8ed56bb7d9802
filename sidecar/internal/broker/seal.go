package broker

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"
)

const tokenKind, cursorKind = "ws1", "wc1"

// seal signs a text for one use. The use is not sent, so the text serves no other.
func (b *Broker) seal(kind, use, text string) string {
	mac := hmac.New(sha256.New, b.key)
	fmt.Fprintf(mac, "%q%q%q", kind, use, text)
	return kind + "." + text + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:20])
}

func (b *Broker) unseal(kind, use, sealed string) (text string, genuine bool) {
	text, _, _ = strings.Cut(strings.TrimPrefix(sealed, kind+"."), ".")
	return text, hmac.Equal([]byte(sealed), []byte(b.seal(kind, use, text)))
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func hashOfNames(names []string) string { return hashOf([]byte(strings.Join(names, "\x00"))) }
