#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# Print what is bound to what, as PATH:VALUE lines for lab/harness/firmware/inventory.py.
# Few processes are started, as each is dear on the debug kernel.

cd /sys/bus || exit
for pmu in event_source/devices/*; do
	[ -e "$pmu/cpumask" ] && set -- "$@" "$pmu/"
done
[ $# = 0 ] || grep -rsH '' "$@"
grep -sH '' platform/devices/*/firmware_node/path
grep -sH '^OF_FULLNAME=\|^DRIVER=' platform/devices/*/uevent
grep -H '' /proc/modules

# To grep, no match and an unreadable file are failures.
exit 0
