# SPDX-License-Identifier: GPL-2.0-only
# The ways to install; see Documentation/install.rst.

.PHONY: tool install install-arch uninstall deb rpm kernel-tree

tool:
	$(MAKE) -C tools

install install-arch uninstall:
	$(MAKE) -C tools $@

# For arm64, any other machine borrows the lab's cross-building root.
native := $(NATIVE)$(filter aarch64,$(shell uname -m))
deb rpm:
	$(if $(native),tools/build-$@,python3 -m lab.harness.install.packages $@) dist
	@ls dist/*.$@ dist/optional/*.$@

# The shell leaves the tilde of KERNEL_TREE=~/linux alone in quotes.
kernel-tree:
	@tools/add-to-kernel "$(patsubst ~/%,$(HOME)/%,$(KERNEL_TREE))"
