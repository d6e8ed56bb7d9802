package receipt

import (
	"context"
	"crypto"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	"golang.org/x/crypto/ssh"
)

// Key is a user's signing key.
type Key struct {
	publicKey
	private ed25519.PrivateKey
}

// LoadKey reads the key at a path, making it on first use.
func LoadKey(path string) (Key, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = createKey(path); err == nil {
			text, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return Key{}, fmt.Errorf("cannot get the signing key: %w", err)
	}
	if block, _ := pem.Decode(text); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		if private, ok := parsed.(ed25519.PrivateKey); ok {
			return Key{private: private, publicKey: publicKey(private[ed25519.SeedSize:])}, nil
		}
	}
	return Key{}, fmt.Errorf("%s is not an Ed25519 key in PKCS #8 form; restore it, or remove it to get a new one", path)
}

// createKey links a finished file into place, so that of two processes one wins and both read its key.
func createKey(path string) error {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	der, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "key-") // owner-only
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(pem.Encode(file, &pem.Block{Type: "PRIVATE KEY", Bytes: der}), file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Link(file.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// Sign implements dsse.Signer.
func (k Key) Sign(_ context.Context, data []byte) ([]byte, error) {
	return ed25519.Sign(k.private, data), nil
}

// Signer is the public half, as .loopllm.yml lists it.
func (k Key) Signer() string { return k.String() }

// publicKey implements dsse.Verifier.
type publicKey ed25519.PublicKey

func (p publicKey) Verify(_ context.Context, data, signature []byte) error {
	if !ed25519.Verify(ed25519.PublicKey(p), data, signature) {
		return errors.New("the signature does not match")
	}
	return nil
}

func (p publicKey) KeyID() (string, error) { return dsse.SHA256KeyID(p.Public()) }

func (p publicKey) Public() crypto.PublicKey { return ed25519.PublicKey(p) }

func (p publicKey) String() string {
	key, _ := ssh.NewPublicKey(p.Public()) // it fails only for a key of the wrong size
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
}

func parseSigner(text string) (publicKey, error) {
	parsed, _, _, _, _ := ssh.ParseAuthorizedKey([]byte(text))
	if wrapper, ok := parsed.(ssh.CryptoPublicKey); ok {
		if key, ok := wrapper.CryptoPublicKey().(ed25519.PublicKey); ok {
			return publicKey(key), nil
		}
	}
	return nil, fmt.Errorf("the signer %.60q is not a key of the form ssh-ed25519 AAAA…", text)
}

// Signers reads a config's keys, which may carry comments, as Key.Signer spells them.
func Signers(listed []string) ([]string, error) {
	signers := make([]string, len(listed))
	for i, text := range listed {
		key, err := parseSigner(text)
		if err != nil {
			return nil, err
		}
		signers[i] = key.String()
	}
	return signers, nil
}
