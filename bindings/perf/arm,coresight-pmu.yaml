# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
%YAML 1.2
---
$id: http://devicetree.org/schemas/perf/arm,coresight-pmu.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Arm CoreSight PMU

maintainers:
  - mmio-pmu project <mmio-pmu@example.org>

description:
  A memory-mapped PMU that follows the CoreSight PMU architecture. Its registers
  give its maker and the number and width of its counters, so implementations,
  such as the AmpereOne memory controller's, need no compatible of their own.

properties:
  compatible:
    const: arm,coresight-pmu

  reg:
    minItems: 1
    items:
      - description: Page 0, which holds every register unless there is a page 1
      - description: Page 1, with the counters and their overflow flags

  interrupts:
    items:
      - description: Counter overflow

  cpus:
    description:
      The CPUs that the PMU belongs to. It is taken to be out of reach while all
      of them are offline. Leave this out if the PMU does not depend on any CPU.

  reg-io-width:
    description:
      Size in bytes of the widest access that is single-copy atomic. With 4,
      counters wider than 32 bits are read in halves.
    enum: [4, 8]
    default: 4

  numa-node-id: true

required:
  - compatible
  - reg

additionalProperties: false

examples:
  - |
    // Two pages, 64-bit accesses, and a cluster of two CPUs
    pmu@2a420000 {
        compatible = "arm,coresight-pmu";
        reg = <0x2a420000 0x1000>, <0x2a430000 0x1000>;
        interrupts = <0 190 4>;
        cpus = <&cpu2>, <&cpu3>;
        reg-io-width = <8>;
    };

  - |
    // An AmpereOne memory controller: one page, read in halves
    soc {
        #address-cells = <2>;
        #size-cells = <2>;

        pmu@100000000000 {
            compatible = "arm,coresight-pmu";
            reg = <0x1000 0x0 0x0 0x1000>;
            interrupts = <0 176 4>;
            numa-node-id = <0>;
        };
    };
