# Cargo starts each binary through this script, which narrows a test binary's run.
# The lines above set variables, narrowed, files, tests and except.

unset $variables
binary=$1
case $binary in */deps/*-????????????????) ;; *) exec "$@" ;; esac
[ -z "$NEXTEST" ] && [ -f "$binary.d" ] && read -r rule <"$binary.d" || exec "$@"

set -f
sources=${rule#*: }
name=${binary##*/}
suite="${name%-*} ${sources%% *}"
newline='
'
tab='	'

# Without a match in files, the binary runs only for the sake of named tests.
whole=true
if [ "$narrowed" = true ]; then
	whole=false
	for source in $sources; do
		case $source in /* | *../* | *\\*) whole=true ;; esac
		case /$files$newline in *[/$newline]"$source$newline"*) whole=true ;; esac
	done
	case $newline$tests in
	*"$newline$suite${tab}test binary$newline"*) whole=true ;;
	*"$newline$suite$tab"*) ;;
	*) $whole || exit 0 ;;
	esac
fi

# --exact would change the meaning of the command's own filters.
for arg; do
	case $arg in "$binary") ;; --skip* | [!-]*) exec "$@" ;; esac
done

count=$#
IFS=$newline
$whole || for test in $tests; do
	[ "${test%%"$tab"*}" = "$suite" ] && set -- "$@" "${test#*"$tab"}"
done
for test in $except; do
	[ "${test%%"$tab"*}" = "$suite" ] && set -- "$@" --skip "${test#*"$tab"}"
done
case " $* " in *--exact*) ;; *) [ $# = $count ] || set -- "$@" --exact ;; esac
exec "$@"
