# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The kernels to build for: Linux 6.1 or later on arm64. For a dkms.conf to source.

BUILD_EXCLUSIVE_KERNEL="^(6\.[1-9]|[7-9]\.|[1-9][0-9]+\.)"
BUILD_EXCLUSIVE_ARCH="^(aarch64|arm64)$"
BUILD_EXCLUSIVE_CONFIG="CONFIG_ARM64 CONFIG_PERF_EVENTS"

# Usage: kernel_is_supported RELEASE ARCHITECTURE
# dkms cannot be asked. Version 2.8 ignores BUILD_EXCLUSIVE_CONFIG, and has one
# exit status for an excluded kernel and for some real errors.
kernel_is_supported() {
	local config=/lib/modules/$1/build/.config option

	[[ $1 =~ $BUILD_EXCLUSIVE_KERNEL && $2 =~ $BUILD_EXCLUSIVE_ARCH ]] || return 1
	for option in $BUILD_EXCLUSIVE_CONFIG; do
		[[ ! -e $config ]] || grep -q "^$option=y" "$config" || return 1
	done
}

# dkms 3.0.10 takes an excluded kernel for a failure while that kernel is being
# installed, and fails the installation. So do not offer to build for it. Its
# name is hidden behind local variables of dkms, which unset uncovers.
# shellcheck disable=SC2034,SC2154 # the variables are those of dkms
autoinstall_where_supported() {
	if (
		unset kernelver arch
		[[ ${#kernelver[@]} != 1 || ! $arch ]] || kernel_is_supported "$kernelver" "$arch"
	); then
		AUTOINSTALL=yes
	fi
}
