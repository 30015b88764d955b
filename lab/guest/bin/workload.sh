#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Stand in for a real workload: send every model some traffic of each low event
# code, and some cycles.

set --
for code in $(seq 0 63) 0xff 0x100000000; do
	set -- "$@" all "$code" 1000000
done
exec model inject "$@"
