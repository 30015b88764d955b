# SPDX-License-Identifier: GPL-2.0
"""The guest step that shows, on the server board, that an installation works."""

from lab.harness.spec import Shell

COUNTS = Shell("the drivers count", """
    pem=mrvl_pcie_rc_pmu_8e0000005000
    mmio-pmu stat --csv tad_tag_rd $pem/ib_tlp_pr/ ampere_mcu_pmu_3/act_sent/ -- \\
        model inject tad 0x20 111 $pem 1 222 ampere_mcu_pmu_3 1 333 | tee report
    [ "$(grep ,total, report | cut -d, -f5 | xargs)" = "111 222 333" ]""")
