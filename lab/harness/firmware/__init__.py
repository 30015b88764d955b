# SPDX-License-Identifier: GPL-2.0-only
"""Checks of firmware descriptions, and the means to make such descriptions for tests."""
