# SPDX-License-Identifier: GPL-2.0
"""Measure the project beside its peers. This is `make bench`."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from lab.bench import board, command, correctness, drivers, measure, recordings, watching
from lab.bench.report import Outcome
from lab.harness.paths import TOP
from lab.harness.process import LabError, say

# The parts that stand alone, each in a file of its own
OTHER_PARTS: dict[str, Callable[[], Outcome]] = {
    "tests": correctness.run,
    "stat": command.run,
    "watching": watching.run,
    "report": recordings.run,
}
_PARTS = (*drivers.PARTS, *OTHER_PARTS)
_PAGE = TOP / "Documentation/performance.txt"


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m lab.bench", description=__doc__)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the results here")
    parser.add_argument("--part", nargs="+", choices=_PARTS, help="run only these parts")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--shape", nargs="+", choices=board.SHAPES,
                        help="measure only these shapes; without --part, only their cost")
    choice.add_argument("--profile", metavar="SHAPE:OPERATION",
                        help="instead, list the instructions of one cell by function")
    choice.add_argument("--record", action="store_true", help="keep the costs for later runs to "
                        f"compare with; without --part, also rewrite {_PAGE.name}")
    args = parser.parse_args()
    if args.json and not args.json.parent.is_dir():
        parser.error(f"{args.json.parent} is not a directory")
    if args.record and args.part and "cost" not in args.part:
        parser.error("--record needs the part 'cost'")
    if args.profile:
        shape, _, operation = args.profile.partition(":")
        if shape not in board.SHAPES or operation not in measure.OPERATIONS:
            parser.error(f"a cell is SHAPE:OPERATION, of the shapes {', '.join(board.SHAPES)} "
                         f"and the operations {', '.join(measure.OPERATIONS)}")
    return args


def _outcomes(args: argparse.Namespace) -> Iterator[Outcome]:
    parts = args.part or (["cost"] if args.shape else _PARTS)
    if set(parts) & set(drivers.PARTS):
        yield drivers.run(parts, args.shape or board.SHAPES, args.record)
    for name, run in OTHER_PARTS.items():
        if name in parts:
            yield run()


def _compare(args: argparse.Namespace) -> int:
    outcomes = []
    for outcome in _outcomes(args):
        print(outcome.text, flush=True)
        outcomes.append(outcome)
    if args.json:
        data = {key: value for outcome in outcomes for key, value in outcome.data.items()}
        args.json.write_text(json.dumps(data, indent=1) + "\n")
        say(f"the same as JSON: {args.json}")
    if args.record and not args.part:
        _PAGE.write_text("\n".join(outcome.text for outcome in outcomes))
    problems = [problem for outcome in outcomes for problem in outcome.problems]
    for problem in problems:
        say(problem)
    return int(bool(problems))


def main() -> int:
    args = _arguments()
    try:
        if args.profile:
            print(drivers.profile(*args.profile.split(":")), end="")
            return 0
        return _compare(args)
    except (LabError, OSError) as error:
        say(str(error))
        return 1


if __name__ == "__main__":
    sys.exit(main())
