"""One declaration serves the command line, Python, the editors and the daemon."""

import inspect
from pathlib import Path

import pytest
import typer

import glyphfill
from glyphfill.bridge.typed import request_from
from glyphfill.cli import application
from glyphfill.contract.options import OPTIONS, flags
from glyphfill.jobs.request import Request
from glyphfill.v1 import glyphfill_pb2 as pb


@pytest.mark.parametrize("name", OPTIONS)
def test_an_option_is_in_every_interface(name):
    option, commands = OPTIONS[name], typer.main.get_command(application()).commands
    assert inspect.signature(glyphfill.fill).parameters[name].default == option.default
    for command in ("fill", "watch"):
        (found,) = [each for each in commands[command].params if each.name == name]
        assert (tuple(found.opts), found.help) == (flags(name), option.help)
    assert (name in pb.Job.DESCRIPTOR.fields_by_name) == option.for_daemon


def test_what_is_typed_in_an_editor_reaches_the_job(tmp_path):
    typed = "清 —seed 7 --region=TC --color --content-font 'My Song.ttf' --references 江河"
    request = request_from(typed, tmp_path / "Font.ufo")
    assert (request.wanted, request.references) == (["清"], set("江河"))
    job = request.job()
    assert (job.seed, job.region, job.colour, job.engine) == (7, "tc", True, "hfh")
    assert job.content_font == str((tmp_path / "My Song.ttf").resolve())


def test_python_may_give_any_iterable_and_any_path():
    request = Request.of(references=iter(["江", "河"]), content_font=Path("a.ttf"), region=" Auto")
    assert request.references == set("江河")
    assert (request.job().content_font, request.job().region) == (str(Path.cwd() / "a.ttf"), "")
    with pytest.raises(TypeError, match="no option 'sead'"):
        Request.of(sead=1)
