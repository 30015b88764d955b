# SPDX-License-Identifier: GPL-2.0
"""Building, packaging and installing the product as its users do."""
