# SPDX-License-Identifier: GPL-2.0-only
# build-rpm fills in the version from dkms.conf.

%global debug_package %{nil}

Name:           mmio-pmu
Version:        @VERSION@
Release:        1%{?dist}
Summary:        Cache, memory and PCIe metrics from uncore PMUs
License:        GPL-2.0-only
Group:          System/Monitoring
Packager:       mmio-pmu project <mmio-pmu@example.org>
Source0:        %{name}-%{version}.tar.gz
BuildRequires:  gcc
BuildRequires:  libcsv-devel
BuildRequires:  make
BuildRequires:  pkgconfig(jansson)
BuildRequires:  pkgconfig(libkmod)
BuildRequires:  pkgconfig(libmicrohttpd)
BuildRequires:  pkgconfig(libpcre2-8)
BuildRequires:  pkgconfig(ncursesw)
BuildRequires:  pkgconfig(smartcols)
BuildRequires:  pkgconfig(zlib)
BuildRequires:  systemd-rpm-macros
Suggests:       %{name}-dkms
Suggests:       perf

%description
The mmio-pmu command lists a server's uncore performance monitors, and shows
their bandwidths, hit ratios and latencies as a table, as JSON or CSV, or for
Prometheus. It works with the kernel's own drivers and with mmio-pmu-dkms.

%package dkms
Summary:        Perf drivers for cache, memory and PCIe PMUs (DKMS)
Group:          System/Kernel
BuildArch:      noarch
Requires:       dkms >= 2.8
Requires:       kmod
Requires(post): dkms
Requires(post): kmod
Requires(preun): dkms
Recommends:     %{name}

%description dkms
Drivers that let perf count the events of the memory-mapped performance
monitors in arm64 servers. This package holds the source, which DKMS builds
for each kernel from Linux 6.1 on whose headers are installed, and a template
for further devices.

%package arch-dkms
Summary:        PMUv3 thresholds and the SPE inverted filter for perf (DKMS)
Group:          System/Kernel
BuildArch:      noarch
Requires:       dkms >= 2.8
Requires(post): dkms
Requires(preun): dkms

%description arch-dkms
A module that adds event thresholds, edge counting and the inverted SPE filter
to the CPU performance monitors of kernels that lack them. It loads only when
asked to. A kernel for which DKMS cannot build it is installed all the same.

%prep
%setup -q

%build
%make_build -C tools CFLAGS="%{optflags} -fPIE" LDFLAGS="%{?build_ldflags} -pie -s"

%install
make -C tools install-tool install-source install-arch-source prefix=%{_prefix} \
    DESTDIR=%{buildroot} KERNEL_HOOKS=
# The brp-compress of Debian 12's rpm fails to.
gzip -9n %{buildroot}%{_mandir}/man1/*.1

# No scriptlet may fail: rpm cannot undo it, and would leave the transaction half done.
%if %{defined systemd_post}
%post
%systemd_post %{name}.service

%preun
%systemd_preun %{name}.service

%postun
%systemd_postun_with_restart %{name}.service
%else
# Debian's rpm has no macros for systemd.
%preun
if [ "$1" = 0 ] && [ -d /run/systemd/system ]; then
    systemctl disable --now %{name}.service || :
fi

%postun
if [ -d /run/systemd/system ]; then
    systemctl daemon-reload || :
    [ "$1" = 0 ] || systemctl try-restart %{name}.service || :
fi
%endif

%post dkms
# It names each kernel that fails.
%{_usrsrc}/%{name}-%{version}/tools/dkms-install %{version} || :
%{_prefix}/libexec/%{name}/load-drivers || :

%preun dkms
# In an upgrade, the new package has replaced the modules already.
if [ "$1" = 0 ] && [ -n "$(dkms status %{name}/%{version})" ]; then
    dkms remove %{name}/%{version} --all || :
fi

%post arch-dkms
%{_usrsrc}/%{name}-arch-%{version}/tools/dkms-install %{name}-arch/%{version} || :

# DKMS is not asked to build the module for a new kernel, as it would report a
# failure as the kernel's own.
%transfiletriggerin arch-dkms -- %{_usrsrc}/kernels %{_usrsrc}/linux- /lib/modules /usr/lib/modules
cat > /dev/null
for modules in /lib/modules/*; do
    %{_usrsrc}/%{name}-arch-%{version}/tools/dkms-install %{name}-arch/%{version} "${modules##*/}" || :
done

%preun arch-dkms
if [ "$1" = 0 ] && [ -n "$(dkms status %{name}-arch/%{version})" ]; then
    dkms remove %{name}-arch/%{version} --all || :
fi

%files
%license debian/copyright
%doc Documentation/*.rst Documentation/*.svg Documentation/*.txt Documentation/devices
%{_bindir}/%{name}
%{_prefix}/libexec/%{name}-serve
%{_prefix}/lib/systemd/system/%{name}.service
%{_mandir}/man1/%{name}*.1*
%{_datadir}/bash-completion/completions/%{name}
%{_datadir}/%{name}
%exclude %{_datadir}/%{name}/table-template

%files dkms
%license debian/copyright
%doc Documentation/release-notes.rst Documentation/install.rst
%{_usrsrc}/%{name}-%{version}
%{_prefix}/libexec/%{name}
%{_prefix}/lib/modules-load.d/%{name}.conf
%{_prefix}/lib/modprobe.d/%{name}.conf
%dir %{_datadir}/%{name}
%{_datadir}/%{name}/table-template

%files arch-dkms
%license debian/copyright
%doc Documentation/arch-hooks.rst
%{_usrsrc}/%{name}-arch-%{version}

%changelog
* Fri Dec 25 2026 mmio-pmu project <mmio-pmu@example.org> - @VERSION@-1
- See release-notes.rst in the documentation.
