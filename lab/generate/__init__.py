# SPDX-License-Identifier: GPL-2.0
"""`make generate`: every list of families, written from the tables in vendors/."""
