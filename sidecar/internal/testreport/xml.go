package testreport

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	maxXMLDepth = 100
	// An open element's attributes stay in memory, at every level.
	maxXMLAttributes     = 100
	maxXMLAttributeBytes = 32 << 10
)

// xmlDocument walks XML one element at a time, so that no more than a token is in memory.
type xmlDocument struct {
	source  *xmlSource
	decoder *xml.Decoder
	depth   int
}

type element xml.StartElement

func bounded(start xml.StartElement) element {
	for i, attr := range start.Attr {
		if len(attr.Value) > maxXMLAttributeBytes {
			start.Attr[i].Value = strings.Clone(attr.Value[:maxXMLAttributeBytes])
		}
	}
	return element(start)
}

func (e element) attr(name string) string {
	for _, attr := range e.Attr {
		if attr.Name.Local == name {
			return restoreEscapes(attr.Value)
		}
	}
	return ""
}

func readXML(text *bufio.Reader) (Report, error) {
	source := &xmlSource{text: text}
	doc := &xmlDocument{source: source, decoder: xml.NewDecoder(source)}
	doc.decoder.CharsetReader = source.switchEncoding
	results, roots := tally{spent: &budget{}}, 0
	err := doc.walk(nil, func(root element) error {
		roots++
		switch root.Name.Local {
		case "testsuites", "testsuite":
			_, err := junit{doc, &results}.readSuite(root, "")
			return err
		case "TestRun":
			return readTRX(doc, &results)
		}
		return fmt.Errorf("its root is <%s>, so it is neither JUnit XML nor TRX", clip(root.Name.Local))
	})
	var syntax *xml.SyntaxError
	switch {
	case errors.As(err, &syntax) && strings.Contains(syntax.Msg, "unexpected EOF"):
		return Report{}, fmt.Errorf("the XML report is truncated at line %d", syntax.Line)
	case !errors.Is(err, io.EOF):
		return Report{}, fmt.Errorf("the XML report cannot be read: %w", err)
	case roots == 0:
		return Report{}, errors.New("the XML report is truncated before its first element")
	}
	return results.Report, nil
}

// walk reads to the end of the current element. It adds the element's own text
// to text, if given, and calls visit for each child. What visit leaves unread of
// a child is skipped.
func (d *xmlDocument) walk(text *excerpt, visit func(child element) error) error {
	for depth := d.depth; d.depth >= depth; {
		d.source.tokenBytes = 0
		token, err := d.decoder.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if d.depth++; d.depth > maxXMLDepth {
				return fmt.Errorf("its elements nest deeper than %d levels", maxXMLDepth)
			} else if len(token.Attr) > maxXMLAttributes {
				return fmt.Errorf("it has a tag with over %d attributes", maxXMLAttributes)
			}
			if visit != nil && d.depth == depth+1 {
				if err := visit(bounded(token)); err != nil {
					return err
				}
			}
		case xml.EndElement:
			d.depth--
		case xml.CharData:
			if text != nil && d.depth == depth {
				text.add(string(token))
			}
		}
	}
	return nil
}

// text reads the current element's text.
func (d *xmlDocument) text() (string, error) {
	var text excerpt
	err := d.walk(&text, nil)
	return restoreEscapes(text.String()), err
}
