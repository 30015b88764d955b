# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Completion for mmio-pmu(1).

_mmio_pmu()
{
	local cur=${COMP_WORDS[COMP_CWORD]} prev=${COMP_WORDS[COMP_CWORD - 1]} words i

	for ((i = 1; i < COMP_CWORD; i++)); do
		if [[ ${COMP_WORDS[i]} == -- ]]; then
			_command_offset $((i + 1))
			return
		fi
	done

	case $prev in
	-I | --interval | -n | --count | --listen | --wait)
		return
		;;
	--only)
		mapfile -t COMPREPLY < <(compgen -W "counters metrics" -- "$cur")
		return
		;;
	-o | --output | --prometheus | --metrics | --labels | --html | --textfile | --report)
		compopt -o default
		return
		;;
	esac

	case $COMP_CWORD,${COMP_WORDS[1]},$cur in
	1,*) words="list stat top report serve check --help --version" ;;
	*,list,-*) words="--json --names --metrics --labels --help" ;;
	*,stat,-*) words="--event --per-socket --per-node --per-slice --labels
		--interval --count --output --json --csv --line --prometheus --metrics --help" ;;
	*,top,-*) words="--interval --ascii --metrics --labels --help" ;;
	*,serve,-*) words="--listen --textfile --interval --per-slice --metrics --labels --help" ;;
	*,check,-*) words="--only --no-traffic --wait --write-counts --json --report --metrics --help" ;;
	*,report,-*) words="--event --html --metrics --help" ;;
	*,report,*) compopt -o default ;;
	*,list,* | *,check,*) words=$("$1" list 2>/dev/null | sed -n '/ has /!s/^\([[:alnum:]_.-]\+\)\(  .*\)\?$/\1/p') ;;
	# compgen expands its words, and a metric's name is free text.
	*,stat,* | *,top,* | *,serve,*) words=$("$1" list --names 2>/dev/null | grep -x '[[:alnum:]_.-]*') ;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$cur")
}

complete -F _mmio_pmu mmio-pmu
