# SPDX-License-Identifier: GPL-2.0
"""`make coverage`: the lines of framework/ that KUnit and the guest tests run."""

import dataclasses
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from lab.harness import cache, debian, guest, kernels, modules, process, runner, suite
from lab.harness.process import LabError
from lab.harness.spec import Guest, Run, Shell

_MEASURED = "framework/"
# The files report a size of 0, so cp and tar would find them empty.
_SAVE = Shell("gcov data is saved", """
    set -e
    cd /sys/kernel/debug/gcov
    for data in $(find . -name '*.gcda'); do
        mkdir -p /out/gcov/${data%/*}
        cat $data > /out/gcov/$data
    done""")

Lines = dict[str, dict[int, bool]]  # whether each line of each file has run


def _read(notes: Path, data: bytes | None, tree: Path) -> Iterator[tuple[str, int, bool]]:
    """Return the lines of one object. Without data, gcov takes them all as not run."""
    with cache.scratch() as scratch:
        (scratch / "unit.gcno").write_bytes(notes.read_bytes())
        if data:
            (scratch / "unit.gcda").write_bytes(data)
        printed = process.run([f"{debian.CROSS_COMPILE}gcov", "--json-format", "--stdout",
                               "unit.gcno"], scratch).stdout
    if data and "unit.gcda:" in printed:
        raise LabError(f"gcov cannot read the data for {notes}: {printed[:200]}")
    report = json.loads(next(line for line in printed.splitlines() if line.startswith("{")))
    for file in report["files"]:
        path = Path(report["current_working_directory"], file["file"]).resolve()
        if path.is_relative_to(tree / _MEASURED):
            for line in file["lines"]:
                yield str(path.relative_to(tree)), line["line_number"], line["count"] > 0


def _measure(lines: Lines, boot: Callable[[Guest], Run], plain: Guest) -> Run:
    if plain.kernel != "debug" or not plain.drivers:
        return boot(plain)
    args = [*plain.make_args, "MPMU_GCOV=y"]
    run = boot(dataclasses.replace(plain, make_args=args, steps=[*plain.steps, _SAVE],
                                   leak_check=False))
    kernel = kernels.get(plain.kernel)
    built, tree = modules.build(kernel, args), modules.tree(kernel, args)
    for notes in built.rglob("*.gcno"):
        data = run.files.get(f"gcov{tree / notes.relative_to(built).with_suffix('.gcda')}")
        for name, number, ran in _read(notes, data, tree):
            if lines[name].setdefault(number, ran) < ran:
                lines[name][number] = True
    return run


def _missed(lines: dict[int, bool]) -> str:
    spans = [list(span) for ran, span in groupby(sorted(lines), lines.get) if not ran]
    return " ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)


def _row(name: str, verdicts: list[bool]) -> str:
    return f"{name:32}{sum(verdicts):5} of{len(verdicts):5}{sum(verdicts) / len(verdicts):8.1%}"


def report(patterns: list[str], parallel: int) -> int:
    lines: Lines = defaultdict(dict)
    guest.wrappers.append(lambda boot, plain: _measure(lines, boot, plain))
    jobs = [job for job in suite.discover("test", patterns) if
            (job.guest.kernel == "debug" if isinstance(job, suite.Boot) else
             "debug" in job.name or "kunit" in job.name)]
    status = runner.execute(jobs, parallel=parallel)
    if not lines:
        raise LabError("no job ran the drivers on the debug kernel")
    print(f"\n{'':32}{'lines run':>13}{'':10}not run")
    for name, own in sorted(lines.items()):
        print(f"{_row(name, list(own.values()))}  {_missed(own)}".rstrip())
    print(_row(_MEASURED, [ran for own in lines.values() for ran in own.values()]))
    return status
