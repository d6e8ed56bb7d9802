# Stands in for a program on PATH, to put back what a script's own assignment
# took out of a variable. The lines above set shims, variable, entry and separator.

eval "value=\${$variable-}"
case ${LOOPLLM_RESULTS:-off} in
off | */nested) ;;
*) case $value in *"$entry"*) ;; *) export "$variable=$entry${value:+$separator$value}" ;; esac ;;
esac

later=${PATH#*"$shims":}
# A version manager that looks for the system's program comes back here.
[ "$LOOPLLM_SHIM" = $$ ] && [ "$later" != "$PATH" ] && PATH=${PATH%%"$shims":*}$later
export LOOPLLM_SHIM=$$
program=$(PATH=$later command -v "${0##*/}") || program=$real
exec "$program" "$@"
