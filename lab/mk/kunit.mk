# SPDX-License-Identifier: GPL-2.0-only
.PHONY: kunit

kunit:
	@lab/run test kunit/
