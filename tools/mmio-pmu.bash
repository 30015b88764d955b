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
	--device)
		words=$(ls "${SYSFS_PATH:-/sys}"/{class/net,block,bus/pci/devices} 2>/dev/null)
		mapfile -t COMPREPLY < <(compgen -W "$(grep -x '[[:alnum:]_.:-]*[^:]' <<< "$words")" -- "$cur")
		return
		;;
	--only)
		mapfile -t COMPREPLY < <(compgen -W "counters metrics" -- "$cur")
		return
		;;
	-o | --output | --metrics | --labels | --html | --textfile | --report)
		compopt -o default
		return
		;;
	esac

	case $COMP_CWORD,${COMP_WORDS[1]},$cur in
	1,*) words="list stat top report serve check --help --version" ;;
	*,-*) words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
		sed -n 's/^ \{2,6\}\(-., \)\?\(--[a-z-]*\).*/\2/p') ;;
	*,report,*) compopt -o default ;;
	*,list,* | *,check,*) words=$("$1" list 2>/dev/null | sed -n '/ has /!s/^\([[:alnum:]_.-]\+\)\(  .*\)\?$/\1/p') ;;
	# compgen expands its words, and a metric's name is free text.
	*,stat,* | *,top,* | *,serve,*) words=$("$1" list --names 2>/dev/null | grep -x '[[:alnum:]_.-]*') ;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$cur")
}

complete -F _mmio_pmu mmio-pmu
