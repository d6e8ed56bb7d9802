# Stands in for a program on PATH, to put back what a script's own assignment
# took out of a variable. The lines above set shims, variable, entry and separator.

eval "value=\${$variable-}"
case ${LOOPLLM_RESULTS:-off} in
off | */nested) ;;
*) case $value in *"$entry"*) ;; *) export "$variable=$entry${value:+$separator$value}" ;; esac ;;
esac

others=$PATH
case $PATH in *"$shims":*) others=${PATH%%"$shims":*}${PATH#*"$shims":} ;; esac
# A version manager that looks for the system's program comes back here.
[ "$LOOPLLM_SHIM" = "$$ $0" ] && PATH=$others
export LOOPLLM_SHIM="$$ $0"
program=$(PATH=$others command -v "${0##*/}") || program=$real
exec "$program" "$@"
