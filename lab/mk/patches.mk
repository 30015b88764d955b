# SPDX-License-Identifier: GPL-2.0-only
.PHONY: patches

patches: | /usr/bin/python3
	@python3 -m lab.patches dist/patches
