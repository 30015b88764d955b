# SPDX-License-Identifier: GPL-2.0
"""Run the randomised tests at length, on every modelled device. This is `make soak`."""

import argparse
import re
import secrets
import sys
from collections.abc import Iterator
from dataclasses import replace

from lab.harness import families, kernels, runner, suite
from lab.harness.console import DEVICE_DOWN
from lab.harness.process import say
from lab.harness.spec import Guest, Ktap, Result, Run

# Percent of the operations. The threads come on top, as not every device can run them, and
# many threads on more CPUs than the host has are slow.
_CASES = {"sequence": 100, "threads": 15}
_STORM = 1  # percent, on the whole board at once; its suspends and removals are slow
_SECONDS_PER_OPERATION = 0.02  # far more than any host needs


def _with_tad(guest: Guest) -> Guest:
    """The threads need a device that does not pause to be programmed."""
    if any(folder.partition("/")[0] == "tad" for folder in str(guest.board).split("+")):
        return guest
    return replace(guest, board=f"{guest.board}+tad")


def _job(board: str, machine: Guest, kernel: str, seed: int, operations: int) -> suite.Job:
    def enough(run: Run) -> Iterator[Result]:
        done = sum(map(int, re.findall(r"# (\d+) operations", "".join(run.output.values()))))
        say(f"{board}: {done} operations")
        yield Result(f"{operations} operations were made", done >= operations)

    steps = [Ktap(f"SEED={seed} OPERATIONS=$(({operations * percent} / 100 / $(model list | wc -l)"
                  f" + 1)) random /{case}", case) for case, percent in _CASES.items()]
    steps.append(Ktap(f"SEED={seed} OPERATIONS={operations * _STORM // 100} random /storm",
                      "storm"))
    guest = Guest(kernel, machine.firmware, machine.board, steps, allow=[DEVICE_DOWN],
                  timeout=Guest.timeout + operations * _SECONDS_PER_OPERATION)
    return suite.Boot(f"soak/{board}", guest, enough)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbits(32))
    parser.add_argument("--operations", type=int, default=1_000_000)
    parser.add_argument("--kernel", choices=kernels.NAMES, default=Guest.kernel)
    args = parser.parse_args()
    if args.operations < 100_000 or not 0 <= args.seed < 2**64:
        parser.error("give at least 100000 operations, and a seed of 0 to 2^64 - 1")

    say(f"soak: {args.operations} operations with SEED={args.seed}")
    boards = {name: _with_tad(guest) for name, guest in families.each_once().items()}
    boards |= {"coresight": Guest(board="coresight"), "server": Guest()}
    share = -(-args.operations // len(boards))
    status = runner.execute(_job(*each, args.kernel, args.seed, share) for each in boards.items())
    if status:
        say(f"to repeat it: make soak SEED={args.seed} OPERATIONS={args.operations}")
    return status


if __name__ == "__main__":
    sys.exit(main())
