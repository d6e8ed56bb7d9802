// Package receipt signs and opens the records of verdicts: in-toto statements in DSSE envelopes.
package receipt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	schema "loopllm/shared-schema"
)

const (
	payloadType   = "application/vnd.in-toto+json"
	statementType = "https://in-toto.io/Statement/v1"
	gitTree       = "gitTree"
)

// Envelope is a DSSE envelope as one line of JSON. A receipt has just one such spelling.
type Envelope string

// Sign seals a receipt.
func Sign(ctx context.Context, key Key, receipt schema.Receipt) (Envelope, error) {
	receipt.Signer = key.Signer()
	payload, err := json.Marshal(statement{
		Type: statementType, Subject: []subject{{Name: "tree", Digest: map[string]string{gitTree: receipt.Tree}}},
		PredicateType: schema.ReceiptType, Predicate: receipt,
	})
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

// statement is in-toto's, version 1. Its own Go type would link protobuf in, for four fields.
type statement struct {
	Type          string         `json:"_type"`
	Subject       []subject      `json:"subject"`
	PredicateType string         `json:"predicateType"`
	Predicate     schema.Receipt `json:"predicate"`
}

type subject struct {
	Name   string            `json:"name"`
	Digest map[string]string `json:"digest"`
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
	var said statement
	if err := json.Unmarshal([]byte(text), &envelope); err != nil {
		return Opened{}, errors.New("it is not a DSSE envelope")
	}
	payload, err := envelope.DecodeB64Payload()
	if err != nil || envelope.PayloadType != payloadType || json.Unmarshal(payload, &said) != nil || said.Type != statementType {
		return Opened{}, errors.New("it holds no in-toto statement")
	}
	claimed := Opened{Receipt: schema.Receipt{Tree: said.Predicate.Tree}}
	switch {
	case said.PredicateType != schema.ReceiptType:
		return claimed, fmt.Errorf("its type is %.80q, which this release does not read", said.PredicateType)
	case len(said.Subject) != 1 || said.Subject[0].Digest[gitTree] != said.Predicate.Tree:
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
