# SPDX-License-Identifier: GPL-2.0
# Redraws Documentation/top.svg.

.PHONY: top-picture

top-picture: | /usr/bin/python3
	@/usr/bin/python3 -B -m lab.harness.install.top_picture
