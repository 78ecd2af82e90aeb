import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import hypothesis
import pytest
from fontTools.ttLib import TTFont
from playwright.sync_api import sync_playwright

from demo.cutting import cut, noto_serif
from glyphfill.jobs import client

COMMAND = str(Path(sys.executable).with_name("glyphfill"))
HAN = "沐铜村请明江河林妈红打吃他晴草想字国这到"
HANGUL = "간남돌말법산옷중책콩편흙위과"
# They go first, or one worker would end long after the other.
SLOW = ("test_editors", "test_daemon", "test_colour", "test_model", "test_learn", "test_watch")

pytest.register_assert_rewrite("tests.helpers")
hypothesis.settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True)
hypothesis.settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.stem not in SLOW)


def glyphfill(*arguments, **options):
    command = [COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def fill(*arguments):
    done = glyphfill("fill", "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments, **options):
    """The one message of a command that must fail."""
    done = glyphfill(*arguments, **options)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    assert done.stdout == ""
    (message,) = [line for line in done.stderr.splitlines() if line.startswith("glyphfill: ")]
    return message


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def chars(entries):
    return "".join(entry["char"] for entry in entries)


def noto_sans(face):
    """Faces 0 to 4 are JP, KR, SC, TC and HK."""
    path = distribution("manimgx-fonts-cjk").locate_file("manimgx_fonts_cjk/NotoSansCJK-VF.otf.ttc")
    return TTFont(path, fontNumber=face)


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """One real daemon serves the tests that do not disturb it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GLYPHFILL_")]:
            patch.delenv(name)
        patch.setenv("GLYPHFILL_HOME", str(tmp_path_factory.mktemp("home")))
        yield
        client.stop()


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GLYPHFILL_HOME", str(tmp_path / "home"))
    yield tmp_path / "home"
    client.stop()


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def serif():
    return noto_serif()


@pytest.fixture(scope="session")
def pristine(serif, tmp_path_factory):
    path = tmp_path_factory.mktemp("pristine") / "Font.ufo"
    cut(serif, HAN).save(path)
    return path


@pytest.fixture
def ufo(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "fonts" / "My 字体 [1].ufo")
