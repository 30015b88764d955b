# SPDX-License-Identifier: GPL-2.0-only
.PHONY: dt_binding_check dtbs_check

# Where dt-schema or dtc is missing or too old, the lab runs the same script in a Debian 13 root.
check_bindings = if tools/check-bindings --usable 2>/dev/null; then set -- tools/check-bindings; \
	else set -- python3 -m lab.harness.firmware.check_bindings; fi; "$$@"

dt_binding_check:
	@$(check_bindings)

# make exports DTB from its command line, so any file name survives. The shell may have left a tilde.
dtbs_check:
	@case $$DTB in "~/"*) DTB=$$HOME/$${DTB#??} ;; esac; $(check_bindings) "$$DTB"
