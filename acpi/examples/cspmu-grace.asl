// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference APMT: one of each of Grace's PMUs, and one unknown product, at
 * made-up addresses. The product comes from the ID registers, and the socket in
 * the name from the affinity. cspmu.asl explains the fields.
 */
                 Signature : "APMT"
              Table Length : 00000174
                  Revision : 00
                  Checksum : 00
                    Oem ID : "MMIOPM"
              Oem Table ID : "GRACE   "
              Oem Revision : 00000001
           Asl Compiler ID : "INTL"
     Asl Compiler Revision : 00000000

/* nvidia_scf_pmu_0 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 04
    Unique Node Identifier : 00000040
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000001
       Page 0 Base Address : 0000130000000000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000F0
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* nvidia_pcie_pmu_0 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 02
    Unique Node Identifier : 00000041
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000130000010000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000F1
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* nvidia_nvlink_c2c0_pmu_0 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 03
    Unique Node Identifier : 00000042
     Primary Node Instance : 303831314144564E // "NVDA1180"
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000130000020000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000F2
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* nvidia_nvlink_c2c1_pmu_0 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 03
    Unique Node Identifier : 00000043
     Primary Node Instance : 303831314144564E // "NVDA1180"
   Secondary Node Instance : 00000001
       Page 0 Base Address : 0000130000030000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000F3
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* nvidia_cnvlink_pmu_1 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 03
    Unique Node Identifier : 00000044
     Primary Node Instance : 303831314144564E // "NVDA1180"
   Secondary Node Instance : 00000012
       Page 0 Base Address : 0000130000040000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000F4
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 11000000
         Implementation ID : 00000000

/* nvidia_uncore_pmu_0 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 03
    Unique Node Identifier : 00000047
     Primary Node Instance : 303831314144564E // "NVDA1180"
   Secondary Node Instance : 00000003
       Page 0 Base Address : 0000130000070000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000F7
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000
