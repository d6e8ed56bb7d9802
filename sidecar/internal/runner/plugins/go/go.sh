# Stands in for go on PATH. It records the JSON events of `go test` and prints
# the usual text, which a pipe or a Makefile may parse.
# The lines above set real, shims, plugins, and the flags overlay and wrapper.

case $PATH in *"$shims":*) PATH=${PATH%%"$shims":*}${PATH#*"$shims":} ;; esac
case ${LOOPLLM_RESULTS:-off} in off | */nested) exec "$real" "$@" ;; esac

folder=.
[ "$1" = -C ] && [ "$3" = test ] && folder=$2 && shift 2
[ "$1" = test ] || exec "$real" "$@"
shift
case $1 in -C) folder=$2 && shift 2 ;; -C=*) folder=${1#-C=} && shift ;; esac
CDPATH='' cd -- "$folder" >/dev/null || exit

style=local
verbose=0
skip=
for arg in $GOFLAGS "$@"; do
	[ "$skip" ] && skip= && continue
	case ${arg#-} in -*) arg=${arg#-} ;; esac
	case $arg in
	-args) break ;;
	-c | -n | -h | -help | -list | -list=* | -bench | -bench=* | -fuzz | -fuzz=*) exec "$real" test -count=1 "$@" ;;
	-json | -json=true) style=json ;;
	-v | -v=true) verbose=1 ;;
	-run | -skip | -tags | -timeout | -count | -cpu | -parallel | -p | -covermode | -coverpkg | -coverprofile) skip=1 ;;
	-*) ;;
	*) [ $style = local ] && style=packages ;;
	esac
done

command -v awk >/dev/null && events=$(mktemp "$LOOPLLM_RESULTS/go-XXXXXX" 2>/dev/null) ||
	exec "$real" test -count=1 "$@"
{
	LOOPLLM_RESULTS=$LOOPLLM_RESULTS/nested "$real" test -json -count=1 ${overlay:+"$overlay"} ${wrapper:+"$wrapper"} "$@"
	echo $? >"$events.exit"
} | tee "$events" | LC_ALL=C awk -v style=$style -v verbose=$verbose -f "$plugins/text.awk"
read -r code <"$events.exit" || code=1
exit "$code"
