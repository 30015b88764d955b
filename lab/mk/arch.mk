# SPDX-License-Identifier: GPL-2.0-only
.PHONY: test-arch

test-arch:
	@lab/run test --jobs "$$(nproc)" 'arch/*'
