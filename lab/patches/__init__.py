# SPDX-License-Identifier: GPL-2.0
"""`make patches`: the project as patches against the newest kernel."""
