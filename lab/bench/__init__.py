# SPDX-License-Identifier: GPL-2.0
"""The drivers' costs, beside those of Linux's own."""
