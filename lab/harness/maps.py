# SPDX-License-Identifier: GPL-2.0
"""Finding the register maps of the devices on QEMU's command line."""

from collections.abc import Sequence
from pathlib import Path

from lab.harness.paths import LAB, TOP
from lab.harness.process import LabError

_FOLDERS = ("families", "shapes")


def anchor(device: str, folder: Path) -> str:
    """If a -device value names its map by a path, make that path start from the folder."""
    driver, comma, properties = device.partition(",")
    if device.startswith("-") or not driver.endswith(".map"):
        return device
    return f"{folder / driver}{comma}{properties}"


def _find(driver: str) -> list[Path]:
    if driver.endswith(".map"):
        if not (TOP / driver).is_file():
            raise LabError(f"there is no register map {TOP / driver}")
        return [(TOP / driver).resolve()]
    if not driver.startswith("lab-"):
        return []
    name = driver.removeprefix("lab-")
    return [path for folder in _FOLDERS for path in sorted((LAB / folder).rglob(f"{name}.map"))]


def add_to(arguments: Sequence[str]) -> list[str]:
    """Return QEMU's arguments, led by those that make a device type of each map they need."""
    result = list(arguments)
    maps: dict[str, Path] = {}
    for index, option in enumerate(arguments[:-1]):
        driver, comma, properties = arguments[index + 1].partition(",")
        for path in _find(driver) if option == "-device" else ():
            if maps.setdefault(path.stem, path) != path:
                raise LabError(f"{maps[path.stem]} and {path} would both be lab-{path.stem}: "
                               "rename one")
            result[index + 1] = f"lab-{path.stem}{comma}{properties}"
    files = (str(path).replace(",", ",,") for path in maps.values())
    return [*(word for file in files for word in ("-device", f"lab-map,file={file}")), *result]
