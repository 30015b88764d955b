# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
%YAML 1.2
---
$id: http://devicetree.org/schemas/perf/arm,smmu-v3-pmcg.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Arm SMMUv3 counter group

maintainers:
  - mmio-pmu project <mmio-pmu@example.org>

description:
  An SMMU has a counter group (PMCG) in its central unit, and often one in each
  TLB unit. Each needs a node. Its ID registers give the number and width of its
  counters, and say whether it has a second page.

properties:
  compatible:
    oneOf:
      - const: arm,smmu-v3-pmcg
      - items:
          - const: arm,mmu-600-pmcg
          - const: arm,smmu-v3-pmcg

  reg:
    minItems: 1
    items:
      - description: Page 0
      - description: Page 1, which has the counts and overflow flags if it exists

  interrupts:
    maxItems: 1
    description: The overflow wire, an edge, which several groups may share

  msi-parent: true

  numa-node-id: true

required:
  - compatible
  - reg

additionalProperties: false

examples:
  - |
    pmu@16002000 {
        compatible = "arm,mmu-600-pmcg", "arm,smmu-v3-pmcg";
        reg = <0x16002000 0x1000>, <0x16022000 0x1000>;
        interrupts = <0 136 1>;
    };
