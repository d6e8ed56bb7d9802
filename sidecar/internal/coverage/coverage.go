// Package coverage finds the profiles that a check writes, and reads which lines ran.
package coverage

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"loopllm/sidecar/internal/textfile"
)

// Block is a range of lines that ran or did not. Both ends are in it.
type Block struct {
	First, Last int
	Ran         bool
}

// Profile is the blocks of each file, by the name that the tool gave it.
type Profile struct {
	Files map[string][]Block
	// Sources are the folders that Cobertura's names are relative to.
	Sources []string
	// ImportPaths means that each name starts with a Go module's path.
	ImportPaths bool

	// wanted holds the last segment of each path whose blocks are kept.
	wanted map[string]bool
	blocks int
}

const (
	sniffBytes = 1024
	maxBytes   = 256 << 20
	maxBlocks  = 1_000_000
	// maxPieceBytes bounds a line, or a tag or text of XML.
	maxPieceBytes = 1 << 20
)

type reader func(io.Reader, *Profile) error

// Parse reads a Go, LCOV or Cobertura profile. It keeps only what may be about some files, since a profile covers a whole project.
func Parse(raw io.Reader, files ...string) (Profile, error) {
	limited := &io.LimitedReader{R: raw, N: maxBytes + 1}
	text, read := formatOf(limited)
	if read == nil {
		return Profile{}, errors.New("it is not a Go, LCOV or Cobertura profile")
	}
	profile := Profile{Files: map[string][]Block{}, wanted: map[string]bool{}}
	for _, file := range files {
		profile.wanted[path.Base(file)] = true
	}
	err := read(text, &profile)
	if limited.N == 0 {
		err = fmt.Errorf("it is over %d MiB", maxBytes>>20)
	} else if profile.blocks > maxBlocks {
		err = errors.New("it has over 1,000,000 lines or blocks for the changed files")
	}
	return profile, err
}

func formatOf(raw io.Reader) (io.Reader, reader) {
	text := bufio.NewReader(textfile.NewReader(raw))
	head, _ := text.Peek(sniffBytes) // a short file is all there
	head = bytes.TrimSpace(head)
	switch starts := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }; {
	case starts("mode: set"), starts("mode: count"), starts("mode: atomic"):
		return text, readGo
	case starts("TN:"), starts("SF:"), starts("#") && bytes.Contains(head, []byte("\nSF:")):
		return text, readLCOV
	case starts("<") && bytes.Contains(head, []byte("<coverage")) && !bytes.Contains(head, []byte("<project")): // the last is Clover
		return text, readCobertura
	}
	return nil, nil
}

func (p *Profile) add(name string, block Block) {
	if !p.wanted[strings.TrimSpace(name[strings.LastIndexAny(name, `/\`)+1:])] {
		return
	}
	if p.blocks++; p.blocks <= maxBlocks {
		name = slashed(name)
		p.Files[name] = append(p.Files[name], block)
	}
}

func slashed(name string) string {
	return path.Clean(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
}

// eachLine stops at the first line that read does not understand.
func eachLine(text io.Reader, read func(line string) bool) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxPieceBytes)
	for number := 1; lines.Scan(); number++ {
		if line := strings.TrimSpace(lines.Text()); line != "" && !read(line) {
			return fmt.Errorf("line %d is damaged", number)
		}
	}
	return lines.Err()
}

// oneLine reads a line number and a count, which some tools write as a float.
func oneLine(number, count string) (Block, bool) {
	line, lineErr := strconv.Atoi(strings.TrimSpace(number))
	hits, hitsErr := strconv.ParseFloat(strings.TrimSpace(count), 64)
	return Block{First: line, Last: line, Ran: hits > 0}, lineErr == nil && hitsErr == nil
}
