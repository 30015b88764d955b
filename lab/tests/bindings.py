# SPDX-License-Identifier: GPL-2.0-only
"""The device tree bindings under the dt-schema tools."""

import re
from collections.abc import Iterator
from pathlib import Path

from lab.harness import boards, cache, debian, kernels, process, trixie
from lab.harness.firmware import schema
from lab.harness.paths import LAB, TOP
from lab.harness.suite import Check, Job, Result, Tier

BAD_NODES = "bad-nodes.dts"
REJECTED = re.compile(r"/\* Rejected: (.+?) \*/\s*(\S+) \{")


def silent(name: str, *argv: str | Path) -> Result:
    output = schema.complaints(argv)
    return Result(name, not output, output)


def example_source(binding: Path, directory: Path) -> Path:
    source = directory / f"{binding.stem}.example.dts"
    source.write_text(trixie.run(["dt-extract-example", binding]).stdout)
    return source


def accepted(findings: dict[Path, list[str]]) -> Iterator[Result]:
    for tree, complaints in findings.items():
        nodes = schema.described_nodes(tree)
        yield Result(f"{tree.stem} is valid", nodes > 0 and not complaints,
                     "\n".join([f"{nodes} PMU nodes", *complaints]))


def check_schemas() -> Iterator[Result]:
    yield silent("yamllint", "yamllint", "--strict", "-c", schema.BINDINGS / ".yamllint",
                 *schema.files())
    yield silent("meta-schema", "dt-doc-validate", "-u", schema.BINDINGS, *schema.files())


def check_examples() -> Iterator[Result]:
    with cache.scratch() as directory:
        sources = [example_source(binding, directory) for binding in schema.files()]
        trees = [source.with_suffix(".dtb") for source in sources]
        for source, tree in zip(sources, trees):
            # The wrapper that dt-extract-example puts around an example is what would warn.
            yield silent(f"{tree.stem} compiles", "dtc", "-Wno-avoid_unnecessary_addr_size",
                         "-Wno-interrupt_provider", "-o", tree, source)
        yield from accepted(schema.validate(trees, "--show-unmatched"))


def board_tree(board: Path, directory: Path) -> Path:
    """Put a board's nodes under a stand-in for QEMU's tree, which would take a build of QEMU."""
    debian.install("cpp")
    source = directory / f"{'-'.join(board.parent.relative_to(LAB).parts)}.dts"
    process.run(["cpp", "-P", "-nostdinc", "-undef", "-x", "assembler-with-cpp", "-include",
                 LAB / "harness/firmware/machine.dtsi", board, source])
    return schema.compile_tree(source, directory)


def check_boards() -> Iterator[Result]:
    with cache.scratch() as directory:
        # The tables of lab/shapes/ and of the examples board are made up, and have no bindings.
        # CMN's binding is Linux's, as is its driver.
        trees = [board_tree(path, directory) for root in ("boards", "families")
                 for path in sorted(LAB.glob(f"{root}/**/board.dts"))
                 if not {LAB / "boards/examples", LAB / "boards/cmn"} & set(path.parents)]
        yield from accepted(schema.validate_ours(trees))


def bad_tree(family: Path, directory: Path) -> Path:
    tree = schema.compile_tree(family / BAD_NODES, directory)
    return tree.rename(tree.with_stem(family.name))


def check_bad_nodes() -> Iterator[Result]:
    sources = sorted(boards.FAMILIES.glob(f"*/{BAD_NODES}"))
    with cache.scratch() as directory:
        findings = schema.validate_ours([bad_tree(path.parent, directory) for path in sources])
    for source, complaints in zip(sources, findings.values()):
        for reason, node in REJECTED.findall(source.read_text()):
            own = "\n".join(text for text in complaints if text.startswith(f"{node} ("))
            yield Result(f"{source.parent.name}: {node} is rejected", reason in own,
                         f"expected: {reason}\ngot: {own}")
    rejecters = str(findings.values())
    for binding in schema.files():
        yield Result(f"{binding.name} rejects some node", binding.name in rejecters,
                     f"add a case to {BAD_NODES} in its family's lab folder")


def check_dtbs_check() -> Iterator[Result]:
    with cache.scratch() as directory:
        (directory / "other.dts").write_text('/dts-v1/; / { pmu { compatible = "acme,pmu"; }; };')
        good = board_tree(LAB / "boards/server/board.dts", directory)
        (directory / "cut.dtb").write_bytes(good.read_bytes()[:200])
        for name, path, succeeds, text in [
            ("a good tree", good, True, "PMU nodes checked: 10; problems: 0"),
            ("a bad tree", bad_tree(boards.FAMILIES / "pem", directory), False,
             "no-reg (marvell,odyssey-pem-pmu): 'reg' is a required property"),
            ("a tree with no PMU", schema.compile_tree(directory / "other.dts", directory), False,
             "has no node with a compatible"),
            ("a truncated tree", directory / "cut.dtb", False, "dtc"),
            ("source text", directory / "other.dts", False, "is not a compiled device tree"),
            ("a missing file", directory / "absent.dtb", False, "No such file"),
            ("no file", "", False, "usage: make dtbs_check DTB=FILE"),
        ]:
            done = process.run(["make", "dtbs_check", f"DTB={path}"], cwd=TOP, check=False)
            yield Result(f"make dtbs_check on {name}",
                         (done.returncode == 0) == succeeds and text in done.stdout, done.stdout)


def check_alone() -> Iterator[Result]:
    """In a copy without the lab, on a machine that has new enough tools."""
    with cache.scratch() as copy:
        process.run(["cp", "-r", "Makefile", "bindings", "tools", copy], TOP)
        done = trixie.run(["make", "dt_binding_check"], copy, check=False)
        yield Result("make dt_binding_check passes", not done.returncode
                     and bool(re.search(r"^[1-9]\d* passed, 0 failed", done.stdout, re.M)),
                     done.stdout)
        binding = copy / "bindings/perf/marvell,odyssey-pem-pmu.yaml"
        binding.write_text(binding.read_text().replace(" reg = <", " rag = <"))
        done = trixie.run(["make", "dt_binding_check"], copy, check=False)
        yield Result("and fails on a wrong example",
                     done.returncode != 0 and "'reg' is a required" in done.stdout, done.stdout)


def narrowings(binding: schema.Schema, rival: str) -> set[str]:
    """Return the compatibles and properties over which ours is stricter than the other text."""
    def section(name: str) -> str:
        return re.split(r"^\S", rival.partition(f"\n{name}:\n")[2], flags=re.M)[0]

    names = re.findall(r"^  (\S+):", section("properties"), re.M)
    compatibles = re.findall(r"(?:const:|-) (\w+,[\w-]+)$", section("properties"), re.M)
    return ({*names, *compatibles} - {*binding["properties"], *schema.compatibles(binding)} |
            set(binding["required"]) - set(section("required").split()))


def check_mainline() -> Iterator[Result]:
    """Compare with each mainline binding that shares a compatible with one of ours."""
    theirs = sorted(kernels.source("newest").glob("Documentation/devicetree/bindings/perf/*.yaml"))
    with cache.scratch() as directory:
        trees = []
        for path, binding in schema.bindings().items():
            for rival in theirs:
                text = rival.read_text()
                if not any(name in text for name in schema.compatibles(binding)):
                    continue
                if path.stem not in text:
                    # The kernel's also describes other devices, so add-to-kernel keeps it.
                    unknown = {name for name in schema.compatibles(binding) if name not in text}
                    yield Result(f"mainline's {rival.name} has the compatibles of {path.name}",
                                 not unknown, f"it lacks {unknown}")
                    continue
                stricter = narrowings(binding, text)
                yield Result(f"{path.name} allows what mainline's {rival.name} does",
                             not stricter, f"it does not allow, or demands: {stricter}")
                if "\nexamples:" in text and "#include" not in text:
                    trees.append(schema.compile_tree(example_source(rival, directory), directory))
        yield from accepted(schema.validate_ours(trees))


def jobs(tier: Tier) -> Iterator[Job]:
    yield Check("schemas", check_schemas)
    yield Check("examples", check_examples)
    yield Check("boards", check_boards)
    yield Check("bad-nodes", check_bad_nodes)
    yield Check("without-the-lab", check_alone)
    yield Check("dtbs_check", check_dtbs_check)
    if tier == "full":
        yield Check("mainline", check_mainline)
