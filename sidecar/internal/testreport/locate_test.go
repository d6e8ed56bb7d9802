package testreport

import (
	"fmt"
	"strings"
	"testing"
)

func TestLocate(t *testing.T) {
	const python = "  File \"/shop/test_cart.py\", line 3, in test\n  File \"/shop/cart.py\", line 9, in total\n  File \"/v/site-packages/x.py\", line 1, in y\n"
	const script = "Error\n    at f (/shop/node_modules/a/b.js:1:1)\n    at total (/shop/cart.js:9:2)\n    at file:///my%20shop/cart.test.mjs:3:1\n    at g (node:internal/x:5:5)\n"
	for _, c := range []struct{ trace, testFile, want string }{
		{python, "", "/shop/cart.py:9"},
		{python, "test_cart.py", "/shop/test_cart.py:3"},
		{python, "art.py", "/shop/cart.py:9"},
		{script, "", "/shop/cart.js:9"},
		{script, "cart.test.mjs", "/my shop/cart.test.mjs:3"},
		{"    at f (C:\\my shop\\a.test.js:4:1)", "", `C:\my shop\a.test.js:4`},
		{"    at f (/shop/app/(cart)/a.test.js:4:1)", "", "/shop/app/(cart)/a.test.js:4"},
		{"    at file:///C:/shop/a.js:4:1", "", "C:/shop/a.js:4"},
		{"\t/go/src/testing/testing.go:1974 +0x232\n\t/my shop/a_test.go:6 +0x15", "", "/my shop/a_test.go:6"},
		{"thread 'a' panicked at src/lib.rs:13:9:\nboom", "", "src/lib.rs:13"},
		{"thread 'a' panicked at 'boom', src/lib.rs:13:9", "", "src/lib.rs:13"},
		{"\tat org.junit.Assert.fail(Assert.java:89)\n\tat shop.CartTest.totals(CartTest.java:6)", "", "CartTest.java:6"},
		{"   at Shop.Totals() in /shop/Cart.cs:line 67", "", "/shop/Cart.cs:67"},
		{strings.Repeat("- diff\n", 50_000) + "    at /shop/a.js:2:1", "", "/shop/a.js:2"},
		{"connect to example.test:443 failed at 10:30:00", "", ":0"},
	} {
		if file, line := Locate(c.trace, c.testFile); fmt.Sprintf("%s:%d", file, line) != c.want {
			t.Errorf("Locate(%.60q, %q) = %s:%d, want %s", c.trace, c.testFile, file, line, c.want)
		}
	}
}
