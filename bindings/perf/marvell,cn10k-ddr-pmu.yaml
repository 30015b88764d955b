# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
%YAML 1.2
---
$id: http://devicetree.org/schemas/perf/marvell,cn10k-ddr-pmu.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Marvell CN10K and CN20K DDR PMU

maintainers:
  - mmio-pmu project <mmio-pmu@example.org>

description:
  Each DRAM controller has eight programmable counters, and fixed ones for reads
  and writes. Each controller in use needs a node. The two generations have
  different registers, so neither is a fallback for the other.

properties:
  compatible:
    enum:
      - marvell,cn10k-ddr-pmu
      - marvell,cn20k-ddr-pmu

  reg:
    items:
      - description: The controller's registers, from their start

  marvell,ddr-speed:
    $ref: /schemas/types.yaml#/definitions/uint32
    description:
      The memory's speed grade, such as 3200. Marvell's boot firmware adds it;
      counting does not depend on it.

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

        pmu@87e1c0000000 {
            compatible = "marvell,cn10k-ddr-pmu";
            reg = <0x87e1 0xc0000000 0x0 0x10000>;
            marvell,ddr-speed = <3200>;
        };
    };
