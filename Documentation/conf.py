# SPDX-License-Identifier: GPL-2.0
"""Sphinx's settings. `make htmldocs` sets KERNEL_SOURCE, whose kernel-doc reads the header."""

import os
import sys
from pathlib import Path

if "KERNEL_SOURCE" not in os.environ:
    raise SystemExit("run `make htmldocs`, or set KERNEL_SOURCE to the source of Linux 6.12")
kernel = Path(os.environ["KERNEL_SOURCE"])
sys.path.insert(0, str(kernel / "Documentation/sphinx"))

project = "mmio-pmu"
extensions = ["kerneldoc", "sphinx.ext.graphviz"]
highlight_language = "none"
primary_domain = "c"
c_id_attributes = ["__iomem"]
graphviz_output_format = "svg"
html_show_copyright = False
html_theme_options = {"page_width": "1100px"}

kerneldoc_bin = str(kernel / "scripts/kernel-doc")
kerneldoc_srctree = str(Path(__file__).resolve().parents[1])
