# SPDX-License-Identifier: GPL-2.0-only
# Installs the sources that dkms builds: of the drivers, and of the core-arch hooks.

top := ../..
VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' $(top)/dkms.conf)

prefix ?= /usr/local
# Debian runs the first for a new kernel image, and the second for new headers.
KERNEL_HOOKS ?= postinst.d header_postinst.d

modules_load := $(DESTDIR)$(prefix)/lib/modules-load.d/mmio-pmu.conf
modprobe_rules := $(DESTDIR)$(prefix)/lib/modprobe.d/mmio-pmu.conf
helpers := $(DESTDIR)$(prefix)/libexec/mmio-pmu
template := $(DESTDIR)$(prefix)/share/mmio-pmu/table-template
template_files := Kbuild Makefile dkms.conf acme_l3.c acme_l3.json
# dkms looks nowhere else. Some keep the checkout itself there, and it must survive.
source := $(DESTDIR)/usr/src/mmio-pmu-$(VERSION)
unless_checkout := [ "$(source)" -ef $(top) ] ||
arch_source := $(DESTDIR)/usr/src/mmio-pmu-arch-$(VERSION)

with_version := sed 's/@VERSION@/$(VERSION)/g'

.PHONY: install-source install-arch-source install install-arch uninstall

install-source:
	$(unless_checkout) rm -rf "$(source)"
	../copy-drivers "$(source)"
	$(unless_checkout) install -m 644 $(top)/dkms.conf "$(source)"
	$(unless_checkout) install -D -t "$(source)/tools" ../dkms-install
	$(unless_checkout) install -D -t "$(source)/tools/dkms" keep-interface
	$(unless_checkout) install -m 644 kernels.sh "$(source)/tools/dkms"
	install -D -t "$(helpers)" ../load-drivers
	install -D -m 644 $(top)/acpi/mmio-pmu.conf "$(modules_load)"
	install -D -m 644 ../modprobe.conf "$(modprobe_rules)"
	install -D -m 644 -t "$(template)" $(addprefix ../table-template/,$(template_files))

install-arch-source:
	rm -rf "$(arch_source)"
	cd $(top) && for file in framework/mmio_pmu.h framework/version.h framework/compat/Kbuild \
		framework/arch/Kbuild framework/arch/*.[ch] framework/arch/probes/*.c \
		vendors/arm/cspmu.h tools/dkms/kernels.sh; do \
		install -D -m 644 $$file "$(arch_source)/$$file" || exit; \
	done
	install ../dkms-install "$(arch_source)/tools"
	install -m 644 arch/Kbuild "$(arch_source)"
	$(with_version) arch/dkms.conf | install -m 644 /dev/stdin "$(arch_source)/dkms.conf"
	for hooks in $(KERNEL_HOOKS); do \
		$(with_version) arch/kernel-hook | \
		install -D /dev/stdin "$(DESTDIR)/etc/kernel/$$hooks/mmio-pmu-arch" || exit; \
	done

# The running kernel may have the drivers although another has not.
install: install-source
ifeq ($(DESTDIR),)
	../dkms-install $(VERSION); status=$$?; ../load-drivers; exit $$status
endif

install-arch: install-arch-source
ifeq ($(DESTDIR),)
	../dkms-install mmio-pmu-arch/$(VERSION)
endif

uninstall:
ifeq ($(DESTDIR),)
	for package in mmio-pmu/$(VERSION) mmio-pmu-arch/$(VERSION); do \
		[ -z "$$(dkms status $$package)" ] || dkms remove $$package --all || exit; \
	done
endif
	$(unless_checkout) rm -rf "$(source)"
	rm -rf "$(arch_source)" "$(helpers)" "$(template)"
	rm -f "$(modules_load)" "$(modprobe_rules)"
	rm -f $(KERNEL_HOOKS:%="$(DESTDIR)/etc/kernel/%/mmio-pmu-arch")
