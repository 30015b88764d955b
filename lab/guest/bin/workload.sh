#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Stand in for a real workload: send some traffic of each low event code to every model.

# shellcheck disable=SC2046 # the words are the arguments
exec model inject $(seq -f 'all %g 1000000' 0 63)
