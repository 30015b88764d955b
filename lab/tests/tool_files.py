# SPDX-License-Identifier: GPL-2.0
"""Metric files as users write them, read by the mmio-pmu command on the host."""

import json
from collections.abc import Iterator

from lab.harness.install import fake_sysfs
from lab.harness.suite import Check, Job, Result, Tier


def _file(**changes: object) -> str:
    """Return a good file, or one with some keys changed; None removes a key."""
    metric: dict[str, object] = {
        "MetricName": "mine", "MetricExpr": "hits / reads", "ScaleUnit": "100%",
        "BriefDescription": "Café", "Unit": "toy_pmu", **changes}
    return json.dumps([{key: value for key, value in metric.items() if value is not None}],
                      indent=1, ensure_ascii=False)


_MALFORMED: list[tuple[str | bytes, str]] = [
    ("", "expected near end of file"),
    (_file()[:-1], "mine.json:9:0"),
    (_file().replace("}", "},"), "mine.json:9:1"),
    (_file()[1:-1], "expected a list"),
    ("[" * 100_000, "maximum parsing depth"),
    ("[1]", "entry 1 is not an object"),
    (_file().replace('"Unit"', '"MetricName"'), "duplicate object key"),
    (_file().encode("utf-16"), "not in UTF-8"),
    (_file().encode("cp1252"), "not in UTF-8"),
    (_file(MetricName=None), "entry 1: MetricName is missing"),
    (_file(MetricName="a/b"), "may not hold '/'"),
    (_file(MetricExpr=None), "metric 'mine': MetricExpr is missing"),
    (_file(MetricExp="x"), "the nearest name is 'MetricExpr'"),
    (_file(ScaleUnit=100), "ScaleUnit must be a string"),
    (_file(ScaleUnit="B/s"), "not a factor and a unit"),
    (_file(ScaleUnit="1,5B"), "not a factor and a unit"),
    (_file(Unit=None, MetricExpr="hist"), "is for no PMU here"),
    (_file(Compat="("), "Compat: missing closing"),
    (_file(MetricExpr="hits /"), "at the end"),
    (_file(MetricExpr="(hits"), "expected ')'"),
    (_file(MetricExpr="hits * 0,5"), "at character 9"),
    (_file(MetricExpr="hits × 2"), "expected an operator"),
    (_file(MetricExpr="log(hits)"), "log() is not one of"),
    (_file(MetricExpr="(" * 5000), "longer than"),
    (_file(MetricExpr="hist / reads"), "no event 'hist'; the nearest name is 'hits'"),
    (_file(MetricExpr="mine + hits"), "refers to itself"),
    (_file(MetricExpr="64"), "names no event"),
    (_file(MetricExpr="hits / #cores"), "no number in caps/cores"),
    (_file(MetricExpr="other@hits@"), "is not an event of toy_pmu_1"),
    (_file(MetricExpr=r"toy_pmu@hits\,rank\=16@"), "too large"),
    (json.dumps(2 * json.loads(_file())), "already defined"),
]
_SAME_AS_GOOD = {
    "a byte order mark": _file().encode("utf-8-sig"),
    "CRLF": _file().replace("\n", "\r\n").encode(),
    "blanks around values": _file(MetricName=" mine ", Unit="toy_pmu ", ScaleUnit="100 %").encode(),
    "perf's own keys": _file(MetricThreshold="mine > 1", PublicDescription="More").encode(),
    "an event among the metrics": _file().replace("[", '[{"EventName": "x"},').encode(),
}


def _malformed() -> Iterator[Result]:
    with fake_sysfs.with_pmus() as at:
        for number, (content, cause) in enumerate(_MALFORMED):
            at.write("mine.json", content)
            yield at.expect("mmio-pmu stat -n 1 --metrics mine.json", 1,
                            *([] if "mine.json" in cause else ["mine.json"]), cause,
                            name=f"{number}: {cause}")
        yield at.expect("mmio-pmu list --metrics absent.json", 1, "absent.json: No such file")
        at.write("mine.json", _file(MetricExpr="hist"))
        yield at.expect("mmio-pmu list --metrics mine.json", 0, "Unusable: mine.json", "'hist'")
        at.write("mine.json", _file(Unit="toy_pnu"))
        yield at.expect("mmio-pmu stat --metrics mine.json mine", 1,
                        "mine.json: metric 'mine' is for no PMU here")


def _spellings() -> Iterator[Result]:
    with fake_sysfs.with_pmus() as at:
        at.write("mine.json", _file())
        good = at.run("mmio-pmu list --json --metrics mine.json").stdout
        yield Result("the good file is read", '"description": "Café"' in good, good)
        for name, content in _SAME_AS_GOOD.items():
            at.write("mine.json", content)
            yield at.expect("mmio-pmu list --json --metrics mine.json", 0, good, name=name)


def _folders() -> Iterator[Result]:
    with fake_sysfs.with_pmus() as at:
        at.add_pmu("tad", {"identifier": "marvell_cn10k_tad", "events/tad_hit_any": "event=3",
                           "events/tad_tag_rd": "event=4"})
        yield at.expect("mmio-pmu list tad", 0, "tad_hit_ratio *", name="the package's")
        for folder in (".config/mmio-pmu/metrics", "xdg/mmio-pmu/metrics/deeper", "extra"):
            at.write(f"{folder}/a.json", _file(MetricName="tad_hit_ratio", Unit="tad",
                                               BriefDescription=f"From {folder}"))
            at.write(f"{folder}/notes.txt", "not JSON")
        yield at.expect("mmio-pmu list tad", 0, "tad_hit_ratio [%] From .config")
        yield at.expect("XDG_CONFIG_HOME=xdg mmio-pmu list tad", 0, "tad_hit_ratio [%] From xdg")
        yield at.expect("mmio-pmu list tad --metrics extra", 0, "tad_hit_ratio [%] From extra")

        at.write("mine.json", _file(Compat="toy"))
        yield at.expect("mmio-pmu list toy_pmu --metrics mine.json", 0, "Metrics: none",
                        name="Compat must match the whole identifier")


def _overrides() -> Iterator[Result]:
    """A total has one formula and one assumption, so a PMU that differs in either stays out."""
    with fake_sysfs.with_pmus() as at:
        at.write("all/inner.json", _file())
        at.write("all/outer.json", _file(MetricName="outer", MetricExpr="2 * mine"))
        for name, changes, assumption in (
                ("formula", {"MetricExpr": "4 * hits / reads"}, None),
                ("assumption", {"BriefDescription": "Assumes much."}, "Assumes much.")):
            at.write("one.json", _file(Unit="toy_pmu_2", **changes))
            report = at.run("mmio-pmu stat --json -n 1 -I 10 --metrics all --metrics one.json"
                            " outer 2> /dev/null").stdout
            got = [([pmu["name"] for pmu in metric["pmus"]], metric["assumption"])
                   for metric in json.loads(report)["metrics"]]
            yield Result(f"an inner metric has another {name} on one PMU", got == [
                (["toy_pmu_1", "toy_pmu_10"], None), (["toy_pmu_2"], assumption)], str(got))


def check_jobs() -> Iterator[Job]:
    return jobs("test")


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("malformed", _malformed)
    yield Check("spellings", _spellings)
    yield Check("folders", _folders)
    yield Check("overrides", _overrides)
