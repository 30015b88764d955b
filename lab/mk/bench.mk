# SPDX-License-Identifier: GPL-2.0-only
.PHONY: bench

BENCH_JSON ?= bench.json

bench:
	@python3 -m lab.bench --json '$(BENCH_JSON)' $(if $(PART),--part $(PART)) \
		$(if $(SHAPE),--shape $(SHAPE)) $(if $(PROFILE),--profile '$(PROFILE)') \
		$(if $(filter-out 0,$(RECORD)),--record)
