# SPDX-License-Identifier: GPL-2.0
.PHONY: soak

# make exports SEED and OPERATIONS from its command line.
soak: | /usr/bin/python3
	@python3 -m lab.quality.soak $${SEED:+--seed "$$SEED"} $${OPERATIONS:+--operations "$$OPERATIONS"}
