# SPDX-License-Identifier: GPL-2.0-only
.PHONY: bench

BENCH_JSON ?= bench.json

bench:
	@python3 -m lab.bench --json '$(BENCH_JSON)'
