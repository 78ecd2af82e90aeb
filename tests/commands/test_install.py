"""Installed outside the checkout, `fill` works.

Dependencies are borrowed, as torch is large. So is any code that numba has compiled already.
"""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.conftest import chars

ROOT = Path(__file__).parents[2]


@pytest.mark.install
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_fill_works_when_installed(source, own_home, ufo, tmp_path):
    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    pip, package = (sys.executable, "-m", "pip", "--quiet"), f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", ROOT)
        (package,) = tmp_path.glob("*.whl")
    venv.create(environment := tmp_path / "environment", symlinks=True)
    run(*pip, "--python", environment / "bin/python", "install", "--no-deps", package)
    (installed,) = environment.glob("lib/*/site-packages")
    (installed / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    for compiled in (ROOT / "daemon").rglob("*.nb[ci]"):
        if (folder := installed / compiled.parent.relative_to(ROOT / "daemon")).exists():
            shutil.copy(compiled, folder)

    where = "import glyphfill.contract.home as home; print(home.model_folder())"
    assert run(environment / "bin/python", "-c", where).startswith(str(installed.resolve()))
    report = run(environment / "bin/glyphfill", "fill", ufo, "--chars", "清", "--json")
    assert chars(json.loads(report)["filled"]) == "清"
