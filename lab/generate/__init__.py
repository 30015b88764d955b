# SPDX-License-Identifier: GPL-2.0
"""`make generate`: every list of families, written from the data files in vendors/."""
