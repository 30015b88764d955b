# SPDX-License-Identifier: GPL-2.0
# The lab's main targets; see Documentation/testing.rst.

.PHONY: demo shell check test test-full lint generate htmldocs coverage mutations

demo check test generate coverage mutations: | /usr/bin/python3
	@lab/run $@

lint: | /usr/bin/python3
	@lab/run lint $(FILES)

test-full: | /usr/bin/python3
	@lab/run test --full

shell: | /usr/bin/python3
	@lab/run boot --perf --tool

htmldocs: | /usr/bin/python3
	@lab/run docs

# The lab installs everything else itself.
/usr/bin/python3:
	@echo "lab: installing on this machine: python3"
	@sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); $$sudo apt-get -qq update; \
		$$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -y install python3 > /dev/null
