#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# Unload every module that can be. /proc/modules has the latest first, so users
# come before what they use.

# shellcheck disable=SC2046
rmmod $(awk '!/\[permanent\]/ { print $1 }' /proc/modules)
