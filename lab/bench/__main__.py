# SPDX-License-Identifier: GPL-2.0
"""Measure the project's drivers beside Linux's own, on the same kernel and models."""

import argparse
import dataclasses
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

from lab.bench import board, correctness, measure, report, table
from lab.harness import cache, kernels
from lab.harness.guest import boot, log_file
from lab.harness.in_tree import KERNEL
from lab.harness.process import CPUS, LabError, progress, say
from lab.harness.spec import Guest, Run

_SIZES = {"usual": board.USUAL, "large": board.LARGE}
_DRIVERS = {"in-tree": False, "ours": True}


def _boot_all(guests: Mapping[str, Guest]) -> dict[str, Run]:
    def one(name: str) -> Run:
        log = cache.private("logs") / f"bench-{name}.log"
        log.unlink(missing_ok=True)
        log_file.set(log)
        return boot(guests[name])

    with progress(f"running {len(guests)} guests; consoles are in {cache.private('logs')}"), \
            ThreadPoolExecutor(CPUS) as pool:
        return dict(zip(guests, pool.map(one, guests)))


def _profile(size: board.Size) -> int:
    run = _boot_all({"profile": measure.profiled(size)})["profile"]
    counts = measure.lines(size, measure.checked(run), "profile")
    for (device, operation), keys in groupby(counts, lambda key: key[:2]):
        print(f"{device}, {operation}")
        for key in sorted(keys, key=counts.__getitem__, reverse=True):
            print(f"{counts[key]:10} {key[2]}")
    return 0


def _compare(json_file: Path | None) -> int:
    runs = _boot_all({
        **{f"{name}-{drivers}": measure.everything(size, ours)
           for name, size in _SIZES.items() for drivers, ours in _DRIVERS.items()},
        **{f"tests-{drivers}": correctness.guest(ours) for drivers, ours in _DRIVERS.items()}})
    sections = table.sections({
        size: table.Measured(*(measure.figures(size, runs[f"{name}-{drivers}"])
                               for drivers in _DRIVERS))
        for name, size in _SIZES.items()})
    tests = correctness.compare(runs["tests-in-tree"], runs["tests-ours"])
    release = kernels.get(KERNEL).release

    print(report.text(release, sections), correctness.text(tests), sep="\n", end="", flush=True)
    if json_file:
        json_file.write_text(report.as_json(release, sections, [*map(dataclasses.asdict, tests)]))
        say(f"the same as JSON: {json_file}")
    problems = [*table.failures(sections), *correctness.failures(tests)]
    for problem in problems:
        say(problem)
    return int(bool(problems))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m lab.bench", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--json", type=Path, metavar="FILE", help="also write the results here")
    choice.add_argument("--profile", choices=_SIZES,
                        help="instead, list the project's instructions by function, on this board")
    args = parser.parse_args()
    if args.json and not args.json.parent.is_dir():
        parser.error(f"{args.json.parent} is not a directory")
    try:
        return _profile(_SIZES[args.profile]) if args.profile else _compare(args.json)
    except (LabError, OSError) as error:
        say(str(error))
        return 1


if __name__ == "__main__":
    sys.exit(main())
