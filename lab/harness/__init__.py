# SPDX-License-Identifier: GPL-2.0
"""The host side of the lab: builds QEMU, kernels and guests, and runs the suites."""
