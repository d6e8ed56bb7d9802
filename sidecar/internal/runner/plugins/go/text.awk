# Turns `go test -json` back into the text that go test prints without -json.
# style is json, packages, or local when no package was named. verbose is -v.

function field(name,    start, rest) {
	start = index($0, "\"" name "\":\"")
	if (!start) return ""
	rest = substr($0, start + length(name) + 4)
	if (index(rest, "\\\"")) {
		gsub(/\\\\/, "\001", rest)
		gsub(/\\"/, "\002", rest)
	}
	return substr(rest, 1, index(rest, "\"") - 1)
}

function unescape(text,    parts, count, i) {
	gsub(/\\\\/, "\001", text)
	gsub(/\002/, "\"", text)
	gsub(/\\n/, "\n", text)
	gsub(/\\t/, "\t", text)
	gsub(/\\r/, "\r", text)
	gsub(/\\u003c/, "<", text)
	gsub(/\\u003e/, ">", text)
	gsub(/\\u0026/, "\\&", text)
	gsub(/\\u001b/, "\033", text)
	if (!index(text, "\001")) return text
	# Versions of awk disagree on a backslash in gsub's replacement.
	count = split(text, parts, "\001")
	text = parts[1]
	for (i = 2; i <= count; i++) text = text "\\" parts[i]
	return text
}

function indent(test,    parts, depth, spaces) {
	for (depth = split(test, parts, "/"); depth > 1; depth--) spaces = spaces "    "
	return spaces
}

# Events of packages interleave, but their text must not: the first one that
# is still running prints, and the others wait their turn.
function show(text) {
	if (place[package] == turn) printf "%s", unescape(text)
	else waiting[place[package], ++waited[place[package]]] = text
}

function next_turn(    i) {
	turn++
	for (i = 1; i <= waited[turn]; i++) {
		printf "%s", unescape(waiting[turn, i])
		delete waiting[turn, i]
	}
}

function forget(key) {
	delete held[key]
	delete heading[key]
}

BEGIN { turn = 1 }

style == "json" || !/^\{/ { print; next }

{
	action = field("Action")
	package = field("Package")
	test = field("Test")
	key = package " " test
	if (package != "" && !(package in place)) place[package] = ++packages
}

action == "build-output" { printf "%s", unescape(field("Output")) | "cat >&2"; next }
action == "build-fail" { close("cat >&2"); next }

action == "output" {
	text = field("Output")
	if (verbose || (test == "" && style == "local")) {
		show(text)
	} else if (test == "") {
		if (text !~ /^(PASS\\n|coverage: |testing: warning: no tests to run)/) show(text)
	} else if (text ~ /^ *--- FAIL: /) {
		heading[key] = indent(test) text
	} else if (text !~ /^(=== | *--- (PASS|SKIP): )/) {
		if (style == "local" && text !~ /^    /) show(text)
		else if (length(held[key]) < 65536) held[key] = held[key] indent(test) text
	}
	next
}

# A failed subtest is printed under its parent, which ends later.
action == "fail" && test != "" {
	text = heading[key] held[key]
	forget(key)
	parent = package " " substr(test, 1, index(test, "/") - 1)
	if (index(test, "/")) held[parent] = held[parent] text
	else show(text)
	next
}

action ~ /^(pass|skip)$/ && test != "" { forget(key); next }

action ~ /^(pass|skip|fail)$/ {
	for (key in held) {
		if (index(key, package " ") != 1) continue
		show(heading[key] held[key])
		forget(key)
	}
	if (action == "fail") failed = 1
	ended[place[package]] = 1
	while (turn in ended) next_turn()
	fflush()
}

END {
	while (turn < packages) next_turn()
	if (failed && style == "packages") print "FAIL"
}
