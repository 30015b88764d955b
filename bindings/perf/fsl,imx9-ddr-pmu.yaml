# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
%YAML 1.2
---
$id: http://devicetree.org/schemas/perf/fsl,imx9-ddr-pmu.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: NXP i.MX9 DDR PMU

maintainers:
  - mmio-pmu project <mmio-pmu@example.org>

description:
  The DRAM controller has a cycle counter and ten event counters, of which some
  can filter by AXI ID. Existing trees list the i.MX93's compatible second on
  the i.MX94 and i.MX95, although their filters have another layout.

properties:
  compatible:
    oneOf:
      - const: fsl,imx93-ddr-pmu
      - items:
          - enum:
              - fsl,imx91-ddr-pmu
              - fsl,imx94-ddr-pmu
              - fsl,imx95-ddr-pmu
          - const: fsl,imx93-ddr-pmu

  reg:
    items:
      - description: The PMU, which starts 0xdc0 into the controller's registers

  interrupts:
    items:
      - description: The top bit of a counter is set

required:
  - compatible
  - reg
  - interrupts

additionalProperties: false

examples:
  - |
    pmu@4e300dc0 {
        compatible = "fsl,imx93-ddr-pmu";
        reg = <0x4e300dc0 0x200>;
        interrupts = <90>;
    };
