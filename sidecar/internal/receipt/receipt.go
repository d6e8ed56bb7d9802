// Package receipt signs and opens the records of verdicts: in-toto statements in DSSE envelopes.
package receipt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	intoto "github.com/in-toto/attestation/go/v1"
	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	schema "loopllm/shared-schema"
)

const payloadType = "application/vnd.in-toto+json"

// Envelope is a DSSE envelope as one line of JSON. A receipt has just one such spelling.
type Envelope string

// Sign seals a receipt.
func Sign(ctx context.Context, key Key, receipt schema.Receipt) (Envelope, error) {
	receipt.Signer = key.Signer()
	payload, err := statement(receipt)
	if err != nil {
		return "", err
	}
	signer, err := dsse.NewEnvelopeSigner(key)
	if err != nil {
		return "", err
	}
	envelope, err := signer.SignPayload(ctx, payloadType, payload)
	if err != nil {
		return "", err
	}
	return spell(*envelope), nil
}

func spell(envelope dsse.Envelope) Envelope {
	text, _ := json.Marshal(envelope) // strings cannot fail
	return Envelope(text)
}

func statement(receipt schema.Receipt) ([]byte, error) {
	text, err := json.Marshal(receipt)
	if err != nil {
		return nil, err
	}
	var predicate structpb.Struct
	if err := predicate.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	text, err = protojson.Marshal(&intoto.Statement{
		Type: intoto.StatementTypeUri, PredicateType: schema.ReceiptType, Predicate: &predicate,
		Subject: []*intoto.ResourceDescriptor{{Name: "tree", Digest: map[string]string{intoto.AlgorithmGitTree.String(): receipt.Tree}}},
	})
	if err != nil {
		return nil, err
	}
	var compact bytes.Buffer // protojson adds spaces at random
	err = json.Compact(&compact, text)
	return compact.Bytes(), err
}

// Opened is a receipt whose signature is that of the key it names. Whether to
// trust that key is the reader's question.
type Opened struct {
	schema.Receipt
	Envelope Envelope
}

// Open checks a receipt's signature. With an error, the tree that it claims may still be set.
func Open(ctx context.Context, text Envelope) (Opened, error) {
	var envelope dsse.Envelope
	var said struct {
		Type          string `json:"_type"`
		Subject       []struct{ Digest map[string]string }
		PredicateType string
		Predicate     schema.Receipt
	}
	if err := json.Unmarshal([]byte(text), &envelope); err != nil {
		return Opened{}, errors.New("it is not a DSSE envelope")
	}
	payload, err := envelope.DecodeB64Payload()
	if err != nil || envelope.PayloadType != payloadType || json.Unmarshal(payload, &said) != nil || said.Type != intoto.StatementTypeUri {
		return Opened{}, errors.New("it holds no in-toto statement")
	}
	claimed := Opened{Receipt: schema.Receipt{Tree: said.Predicate.Tree}}
	switch {
	case said.PredicateType != schema.ReceiptType:
		return claimed, fmt.Errorf("its type is %.80q, which this release does not read", said.PredicateType)
	case len(said.Subject) != 1 || said.Subject[0].Digest[intoto.AlgorithmGitTree.String()] != said.Predicate.Tree:
		return claimed, errors.New("its subject is not its tree")
	}
	key, err := parseSigner(said.Predicate.Signer)
	if err != nil {
		return claimed, err
	}
	verifier, err := dsse.NewEnvelopeVerifier(key)
	if err != nil {
		return claimed, err
	}
	if _, err := verifier.Verify(ctx, &envelope); err != nil {
		return claimed, errors.New("its signature does not match its content")
	}
	return Opened{Receipt: said.Predicate, Envelope: spell(envelope)}, nil
}
