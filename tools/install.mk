# SPDX-License-Identifier: GPL-2.0-only
# The ways to install; see Documentation/install.rst.

.PHONY: tool install uninstall deb kernel-tree

tool:
	$(MAKE) -C tools

install uninstall:
	$(MAKE) -C tools $@

# Any other machine borrows the lab's cross-building root.
deb:
	$(if $(filter aarch64,$(shell uname -m)),tools/build-deb,python3 -m lab.harness.install.deb) dist
	@ls dist/*.deb

# The shell leaves the tilde of KERNEL_TREE=~/linux alone in quotes.
kernel-tree:
	@tools/add-to-kernel "$(patsubst ~/%,$(HOME)/%,$(KERNEL_TREE))"
