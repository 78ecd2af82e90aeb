"""Put the menu commands into an editor."""

import json
import os
import plistlib
import shutil
import sys
import time
from importlib.metadata import version
from pathlib import Path

from glyphfill import editors
from glyphfill.contract import home
from glyphfill.contract.errors import InputError
from glyphfill.editors.menu import TITLES
from glyphfill.editors.session import SETTINGS

EDITORS = ("robofont", "glyphs", "fontforge")
_PACKAGE = "glyphfill_editors"
_NEXT = {
    "robofont": "Restart RoboFont, and look under Extensions > glyphfill.",
    "glyphs": "Restart Glyphs, and look under Script > glyphfill.",
    "fontforge": "Restart FontForge, and look under Tools > glyphfill.",
}
_SCRIPT = """\
{heading}import sys

if {library!a} not in sys.path:
    sys.path.append({library!a})

from glyphfill_editors import {module}

{module}.{call}
"""


def _usual_folders(editor: str) -> list[Path]:
    if editor == "fontforge":
        if os.name == "nt":
            return [Path(os.environ["APPDATA"], "FontForge", "python")]
        settings = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
        return [Path(settings, "fontforge/python")]
    if sys.platform != "darwin":
        raise InputError(f"The {editor} menu is for macOS. To write it elsewhere, give --to DIR.")
    support = Path.home() / "Library/Application Support"
    if editor == "robofont":
        return [support / "RoboFont/plugins"]
    # Each version of Glyphs makes a folder of its own when it is first opened.
    versions = sorted(support.glob("Glyphs [3-9]")) or [support / "Glyphs 3", support / "Glyphs 4"]
    return [each / "Scripts" for each in versions]


def install(editor: str, folder: Path | None) -> str:
    """Replaces an earlier installation. Returns what to tell the user."""
    if (editor := editor.strip().lower()) not in EDITORS:
        raise InputError(f"Unknown editor {editor!r}. Choose from {', '.join(EDITORS)}.")
    folders = [folder] if folder else _usual_folders(editor)
    said = [f"Installed {_install_in(each.resolve(), editor)}." for each in folders]
    return "\n".join([*said, _NEXT[editor]])


def _install_in(folder: Path, editor: str) -> Path:
    if editor == "robofont":
        target = folder / "glyphfill.roboFontExt"
        _write(target / "lib", target / "lib", editor)
        (target / "info.plist").write_bytes(plistlib.dumps(_extension()))
    elif editor == "glyphs":
        # Glyphs lists every script that it finds, except in a hidden folder.
        _write(target := folder / "glyphfill", target / ".lib", editor)
    else:
        _copy_package(folder)
        script = _SCRIPT.format(
            heading="", library=str(folder), module="font_forge", call="register()"
        )
        (target := folder / "glyphfill_menu.py").write_text(script)
    return target


def _write(scripts: Path, library: Path, editor: str) -> None:
    _copy_package(library)
    for name, title in TITLES.items():
        heading = f"#MenuTitle: {title}\n" if editor == "glyphs" else ""
        call = f"run({name!r})"
        script = _SCRIPT.format(heading=heading, library=str(library), module=editor, call=call)
        (scripts / f"glyphfill_{name}.py").write_text(script, "utf-8")


def _copy_package(folder: Path) -> None:
    shutil.rmtree(package := folder / _PACKAGE, ignore_errors=True)
    shutil.copytree(editors.__path__[0], package, ignore=shutil.ignore_patterns("__pycache__"))
    # An editor that is started from the desktop does not see the shell's settings.
    chosen = {name: value for name, value in os.environ.items() if name.startswith("GLYPHFILL_")}
    settings = {"python": sys.executable, "environment": chosen | home.paths()}
    (package / SETTINGS).write_text(json.dumps(settings))


def _extension() -> dict[str, object]:
    return {
        "name": "glyphfill",
        "developer": "glyphfill",
        # RoboFont demands an address, and the project has only its own folder.
        "developerURL": Path(__file__).parent.as_uri(),
        "version": version("glyphfill"),
        "timeStamp": time.time(),
        "requiresVersionMajor": "4",
        "requiresVersionMinor": "4",
        "addToMenu": [
            {"path": f"glyphfill_{name}.py", "preferredName": title, "shortKey": ""}
            for name, title in TITLES.items()
        ],
    }
