# SPDX-License-Identifier: GPL-2.0-only
.PHONY: dt_binding_check dtbs_check

dt_binding_check:
	@lab/run test 'bindings/*'

# make exports DTB from its command line, so any file name survives the shell.
dtbs_check:
	@python3 -m lab.harness.firmware.dtbs_check "$$DTB"
