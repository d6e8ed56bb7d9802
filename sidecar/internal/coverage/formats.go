package coverage

import (
	"io"
	"strings"
)

// readGo reads "name.go:line.column,line.column statements count". Joined profiles repeat the mode.
func readGo(text io.Reader, profile *Profile) error {
	profile.ImportPaths = true
	return eachLine(text, func(line string) bool {
		if strings.HasPrefix(line, "mode: ") {
			return true
		}
		colon := strings.LastIndexByte(line, ':')
		fields := strings.FieldsFunc(line[colon+1:], func(r rune) bool { return r == '.' || r == ',' || r == ' ' })
		if colon < 0 || len(fields) != 6 {
			return false
		}
		block, starts := oneLine(fields[0], fields[5])
		end, ends := oneLine(fields[2], fields[5])
		if block.Last = end.Last; fields[4] != "0" {
			profile.add(line[:colon], block)
		}
		return starts && ends
	})
}

// readLCOV reads "SF:name", and under it "DA:line,count[,checksum]".
func readLCOV(text io.Reader, profile *Profile) error {
	name := ""
	return eachLine(text, func(line string) bool {
		switch key, value, _ := strings.Cut(line, ":"); key {
		case "SF", "end_of_record":
			name = value
		case "DA":
			number, rest, _ := strings.Cut(value, ",")
			count, _, _ := strings.Cut(rest, ",")
			block, sound := oneLine(number, count)
			profile.add(name, block)
			return sound && name != ""
		}
		return true
	})
}
