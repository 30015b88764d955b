# SPDX-License-Identifier: GPL-2.0
"""Checks on the source and on the tests themselves."""
