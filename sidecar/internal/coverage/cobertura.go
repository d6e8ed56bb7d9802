package coverage

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
)

const maxDepth, maxSources = 100, 1000

// readCobertura holds one token at a time.
func readCobertura(text io.Reader, profile *Profile) error {
	piece := &io.LimitedReader{R: text}
	decoder := xml.NewDecoder(piece)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var open []string
	inside := func(names ...string) bool { return slices.Equal(open[max(0, len(open)-len(names)):], names) }
	class := ""
	for profile.blocks <= maxBlocks {
		piece.N = maxPieceBytes
		token, err := decoder.Token()
		if piece.N == 0 || len(open) > maxDepth {
			return errors.New("it has a tag or text of over 1 MiB, or over 100 levels")
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if open = append(open, token.Name.Local); inside("classes", "class") {
				class = attribute(token, "filename")
			} else if inside("class", "lines", "line") { // a method's lines only repeat its class's
				block, sound := oneLine(attribute(token, "number"), attribute(token, "hits"))
				if !sound {
					return errors.New("a line has no number or no hits")
				}
				profile.add(class, block)
			}
		case xml.CharData:
			if inside("sources", "source") && len(profile.Sources) < maxSources {
				profile.Sources = append(profile.Sources, slashed(string(token)))
			}
		case xml.EndElement:
			if open = open[:len(open)-1]; len(open) == 0 {
				return nil
			}
		}
	}
	return nil // Parse refuses it
}

func attribute(element xml.StartElement, name string) string {
	for _, each := range element.Attr {
		if each.Name.Local == name {
			return each.Value
		}
	}
	return ""
}
