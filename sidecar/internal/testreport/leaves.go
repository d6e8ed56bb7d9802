package testreport

import (
	"slices"
	"strings"
)

// Leaves drops each test that stands for its subtests, which Go names "parent/child".
func Leaves(tests []Test) []Test {
	parents := map[[2]string]bool{}
	for _, test := range tests {
		for name := test.Name; strings.Contains(name, "/"); {
			name = name[:strings.LastIndex(name, "/")]
			parents[[2]string{test.Suite, name}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(tests), func(test Test) bool { return parents[[2]string{test.Suite, test.Name}] })
}
