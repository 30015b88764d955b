# SPDX-License-Identifier: GPL-2.0-only
# Builds and installs the mmio-pmu command. dkms/Makefile installs the drivers.

VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' ../dkms.conf)

prefix ?= /usr/local
unitdir ?= $(prefix)/lib/systemd/system
BUILD ?= build
CFLAGS ?= -O2 -g
LDLIBS := -lcsv -ljansson -lkmod -lmicrohttpd -lncursesw -ltinfo -lpcre2-8 -lsmartcols -lz -lm \
	-pthread

share := $(DESTDIR)$(prefix)/share
program := $(DESTDIR)$(prefix)/bin/mmio-pmu
exporter := $(DESTDIR)$(prefix)/libexec/mmio-pmu-serve
man_pages := $(wildcard *.1)
completion := $(share)/bash-completion/completions/mmio-pmu
unit := $(DESTDIR)$(unitdir)/mmio-pmu.service

objects := $(patsubst src/%.c,$(BUILD)/%.o,$(sort $(wildcard src/*.c src/*/*.c)))
serve_objects := $(filter $(BUILD)/cmd/serve.o $(BUILD)/serve/%,$(objects))
common_objects := $(filter-out $(BUILD)/main.o $(serve_objects),$(objects))
programs := $(BUILD)/mmio-pmu $(BUILD)/mmio-pmu-serve
metrics := $(patsubst ../vendors/%,%,$(wildcard ../vendors/*/*.json))

.PHONY: all clean install install-tool install-source install-arch install-arch-source uninstall

all: $(programs) $(BUILD)/mmio-pmu-data

# With this beside it, the program runs where it was built.
$(BUILD)/mmio-pmu-data:
	mkdir -p $@
	ln -sr devices.json drivers.json pmus.json $@
	ln -sr ../vendors $@/metrics

$(BUILD)/common.a: $(common_objects)
	rm -f $@
	$(AR) qcs $@ $^

# Each takes only the objects that it uses, and loads only their libraries.
$(BUILD)/mmio-pmu: $(BUILD)/main.o $(BUILD)/common.a
$(BUILD)/mmio-pmu-serve: $(serve_objects) $(BUILD)/common.a
$(programs):
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LDLIBS)

$(BUILD)/%.o: src/%.c $(wildcard src/*.h src/*/*.h) ../dkms.conf
	@mkdir -p $(@D)
	$(CC) -std=gnu11 -Wall -Wextra -Isrc -D_GNU_SOURCE -DVERSION='"$(VERSION)"' \
		$(CPPFLAGS) $(CFLAGS) -c -o $@ $<

clean:
	rm -rf $(objects) $(BUILD)/common.a $(programs) $(BUILD)/mmio-pmu-data

install-tool: $(programs)
	install -D $(BUILD)/mmio-pmu "$(program)"
	install -D $(BUILD)/mmio-pmu-serve "$(exporter)"
	install -D -m 644 -t "$(share)/man/man1" $(man_pages)
	install -D -m 644 mmio-pmu.bash "$(completion)"
	install -D -m 644 -t "$(share)/mmio-pmu" devices.json drivers.json pmus.json
	install -D -m 644 monitoring/mmio-pmu.service "$(unit)"
	install -D -m 644 -t "$(share)/mmio-pmu/monitoring" monitoring/*.json monitoring/*.yml
	for file in $(metrics); do \
		install -D -m 644 ../vendors/$$file "$(share)/mmio-pmu/metrics/$$file" || exit; \
	done

install: install-tool
install install-source install-arch install-arch-source:
	$(MAKE) -C dkms $@

uninstall:
	$(MAKE) -C dkms $@
	rm -rf "$(share)/mmio-pmu"
	rm -f "$(program)" "$(exporter)" "$(completion)" "$(unit)"
	rm -f $(foreach page,$(man_pages),"$(share)/man/man1/$(page)")
	cd "$(DESTDIR)$(prefix)" && rmdir share/man/man1 share/bash-completion/completions \
		share/bash-completion lib/modules-load.d lib/systemd/system lib/systemd \
		lib/modprobe.d libexec 2>/dev/null || true
