package jsonlimit

import (
	"strings"
	"testing"
)

func TestOnlyStructureCounts(t *testing.T) {
	deep, many := strings.Repeat("[", maxDepth+1), strings.Repeat("1,", 1_000_000)
	for i, each := range []struct {
		text    string
		refused bool
	}{
		{deep, true}, {deep[1:], false}, {"[" + many, true}, {"[" + many[2:], false}, {strings.Repeat("[],", 2*maxDepth), false},
		{`"\"` + deep + many + `"`, false}, {"// " + deep, false}, {"/*/" + deep + "*/", false},
		{`"\\"` + deep, true}, {"// \"\n" + deep, true}, {`/* " */` + deep, true}, {"/" + deep, true},
	} {
		if err := Check([]byte(each.text)); (err != nil) != each.refused {
			t.Errorf("case %d: %v", i, err)
		}
	}
}
