# SPDX-License-Identifier: GPL-2.0-only
"""Linux's own drivers on the models: they count what is injected, and our sysfs has all theirs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from lab.harness import in_tree
from lab.harness.firmware import inventory
from lab.harness.guest import Guest, Ktap, Shell, boot
from lab.harness.suite import Check, Job, Result, Tier

Files = Mapping[str, str]

# Perf core and the driver core fill these in, and any CPU may be the owner.
ANY_CONTENT = ("type", "uevent", "perf_event_mux_interval_ms", "cpumask", "power/")
# Enough to show every selector, filter and counter of a model at work. The other cases include
# those that Linux's drivers are known to fail.
MODEL_CASES = ("/sysfs. /names. /count.once /count.every_ /filter.passes_only_its_traffic"
               " /filter.none_passes_everything")
# Linux's DMC-620 driver requests a shared line while the other devices still assert it, and
# its CoreSight driver leaves stale counters enabled.
CLEAN = Shell("reset the models that Linux does not clean",
              "model list | awk '/^(dmc620|nvidia|ampere|coresight)/ { print $4 }' |"
              " xargs -rn 1 model reset")
# Linux's DDR driver would take the TAD too, which has the same ACPI ID.
# Its Ampere PMUs are numbered as they bind, so none may be probed before their module is there.
LOAD = Shell("load", """
    echo 0 > /sys/bus/platform/drivers_autoprobe && modprobe ampere_cspmu &&
    echo 1 > /sys/bus/platform/drivers_autoprobe && modprobe marvell_cn10k_tad_pmu && coldplug""")


@dataclass(frozen=True)
class Board:
    name: str
    firmware: str = "acpi"
    unknown: str = ""  # begins the names of the PMUs that Linux cannot bind by this firmware


def meaning(file: str, content: str) -> object:
    """Return an event's terms as numbers, since 0x1 and 0x01 are one code; all else as it is."""
    if not file.startswith("events/") or "." in file:
        return content
    terms = (term.partition("=") for term in content.split(","))
    return {name: int(value, 0) for name, _, value in terms}


def shortfall(ours: Files, theirs: Files) -> list[str]:
    """Return how our files fall short of theirs."""
    found = []
    for file, content in theirs.items():
        if file not in ours:
            found.append(f"{file} is missing")
        elif file.startswith(ANY_CONTENT):
            continue
        elif meaning(file, ours[file]) != meaning(file, content):
            found.append(f"{file} is {ours[file]}, not {content}")
        elif file.startswith("events/"):
            found += [f"{added} changes what perf prints" for added in
                      (f"{file}.scale", f"{file}.unit") if added in ours and added not in theirs]
    return found


def comparison() -> Iterator[Result]:
    theirs = {"events/a": "event=0x1", "format/event": "config:0-7", "cpumask": "0"}
    for what, change, accepted in [
        ("more files", {"events/b": "event=0x2"}, True),
        ("another spelling and owner", {"events/a": "event=0x01", "cpumask": "2"}, True),
        ("another code", {"events/a": "event=0x10"}, False),
        ("another term", {"events/a": "event=0x1,bank=1"}, False),
        ("other bits", {"format/event": "config:0-8"}, False),
        ("a new scale", {"events/a.scale": "4"}, False),
    ]:
        yield inventory.same(what, not shortfall(theirs | change, theirs), accepted)
    yield inventory.same("no files", len(shortfall({}, theirs)), len(theirs))


def await_pmus(board: Board) -> Shell:
    """Print the names that the board expects, each once it is there: some probes are deferred."""
    return Shell("the PMUs appear", f"""
        for pmu in $(model list | cut -d ' ' -f 3 | grep -Ev '^(-|{board.unknown or "-"})'); do
            timeout 60 sh -c "until [ -e /sys/bus/event_source/devices/$pmu ]; do sleep 0.2; done"
            echo "$pmu"
        done""")


def compare(board: Board) -> Iterator[Result]:
    machine = Guest(firmware=board.firmware, board=board.name)
    skipped = f" '!{board.unknown}'" if board.unknown else ""
    names = await_pmus(board)
    steps = [CLEAN, LOAD, names, inventory.step(),
             Ktap(f"counting {MODEL_CASES}{skipped}", "counting")]
    if board.name == "families":
        steps.append(Ktap("families"))
    our_run = boot(replace(machine, steps=[inventory.step()]))
    their_run = boot(in_tree.instead(replace(machine, autoload=False, steps=steps)))
    yield from our_run.results
    yield from (replace(result, name=f"in-tree: {result.name}") for result in their_run.results)

    ours, theirs = (inventory.Inventory(run).pmus for run in (our_run, their_run))
    yield inventory.same("Linux gives the names that the board expects", sorted(theirs),
                         sorted(their_run.output.get(names.name, "").split()))
    for name, files in theirs.items():
        lacking = shortfall(ours[name], files)
        yield Result(f"{name} has all that Linux gives it", "format/event" in files and not lacking,
                     "\n".join(lacking))


def jobs(tier: Tier) -> Iterator[Job]:
    boards = [Board("families"), Board("server")]
    if tier == "full":
        boards += [Board("variants", unknown="ampere"),  # it has only an ACPI ID
                   Board("coresight", unknown="arm_cspmu_cache_8"),  # it shares an interrupt
                   Board("families", "dt"),
                   Board("server", "dt", unknown="mrvl_pcie")]  # Linux has no binding for PEM
    yield Check("comparison", comparison)
    for board in boards:
        yield Check(f"{board.name}-{board.firmware}", partial(compare, board))
