# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
%YAML 1.2
---
$id: http://devicetree.org/schemas/perf/marvell,odyssey-pem-pmu.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Marvell Odyssey PEM PMU

maintainers:
  - mmio-pmu project <mmio-pmu@example.org>

description:
  Each PCIe controller (PEM) has free-running 64-bit counters of its inbound,
  outbound and address translation traffic. They have no controls and no
  interrupt. Each controller needs a node.

properties:
  compatible:
    const: marvell,odyssey-pem-pmu

  reg:
    items:
      - description: The counters, which start 0x5000 into the controller's registers

  numa-node-id: true

required:
  - compatible
  - reg

additionalProperties: false

examples:
  - |
    soc {
        #address-cells = <2>;
        #size-cells = <2>;

        pmu@8e0000005000 {
            compatible = "marvell,odyssey-pem-pmu";
            reg = <0x8e00 0x5000 0x0 0x3000>;
        };
    };
