# SPDX-License-Identifier: GPL-2.0-only
# A bare `make` builds the modules for the running kernel, or for the one in KDIR.

KDIR ?= /lib/modules/$(shell uname -r)/build

.PHONY: modules clean
modules clean:
	@test -d "$(KDIR)" || { echo "$(KDIR) is missing: install the kernel's headers, or set KDIR" >&2; exit 1; }
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" $@

-include $(wildcard lab/mk/*.mk tools/*.mk)
