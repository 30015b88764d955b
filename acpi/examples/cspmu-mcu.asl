// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference APMT: four AmpereOne memory controllers. cspmu.asl explains the
 * fields.
 */
                 Signature : "APMT"
              Table Length : 00000104         // 36, and 56 a node
                  Revision : 00
                  Checksum : 00
                    Oem ID : "MMIOPM"
              Oem Table ID : "AMPERE  "
              Oem Revision : 00000001
           Asl Compiler ID : "INTL"
     Asl Compiler Revision : 00000000

/* ampere_mcu_pmu_0 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00               // Memory controller
    Unique Node Identifier : 00000000
     Primary Node Instance : 0000000000000000 // Proximity domain
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000100000000000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000D0
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* ampere_mcu_pmu_1 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 00000001
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000100000010000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000D1
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* ampere_mcu_pmu_2 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 00000002
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000100000020000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000D2
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* ampere_mcu_pmu_3 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 00000003
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000100000030000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000D3
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000
