// SPDX-License-Identifier: GPL-2.0-only
/* An APMT ties every PMU to CPUs: here, those of a socket or CPU 1 alone. */
                 Signature : "APMT"
              Table Length : 000001E4
                  Revision : 00
                  Checksum : 00
                    Oem ID : "MMIOPM"
              Oem Table ID : "LIFETIME"
              Oem Revision : 00000001
           Asl Compiler ID : "INTL"
     Asl Compiler Revision : 00000000

/* ampere_mcu_pmu_0 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 00000000
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000100000000000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000FB
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_mc_10 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 0000000A
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000140000000000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000FC
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_mc_11 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 0000000B
     Primary Node Instance : 0000000000000001
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000140000010000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000FD
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000001
            Interrupt Mode : 1
            Interrupt Type : 0
        Processor Affinity : 11000000
         Implementation ID : 00000000

/* arm_cspmu_mc_12 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 0000000C
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000140000020000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 00000000
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_mc_13 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 0000000D
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000140000030000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000FE
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_mc_14 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 0000000E
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000140000040000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000FE
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_mc_15 */
       Length of APMT Node : 0038
                Node Flags : 00
       Dual Page Extension : 0
   Processor Affinity Type : 0
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 0000000F
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000140000050000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 00000000
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 00000001
         Implementation ID : 00000000

/* arm_cspmu_mc_16 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 00
    Unique Node Identifier : 00000010
     Primary Node Instance : 0000000000000001
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000140000060000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000FF
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 11000000
         Implementation ID : 00000000
