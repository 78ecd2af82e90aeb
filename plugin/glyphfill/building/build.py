"""Build a source as it stands."""

from pathlib import Path

from glyphfill.building.binary import SUFFIXES
from glyphfill.building.compiling import compile_project
from glyphfill.building.failures import explained
from glyphfill.building.project import Project
from glyphfill.building.report import Build
from glyphfill.contract.errors import InputError
from glyphfill.fonts.location import FontLocation
from glyphfill.fonts.opening import COMPILED, kind_of
from glyphfill.fonts.outputs import Output


def build(font: Path, output: Path, force: bool) -> Build:
    place, suffix, report = FontLocation(font), output.suffix.lower(), Build()
    if kind_of(place.source) in COMPILED:
        raise InputError(f"{font} is already compiled. Build its source, or fill it with --output.")
    if suffix not in SUFFIXES:
        raise InputError(f"The output must be a {' or '.join(SUFFIXES)}, not {output}.")
    if output.resolve().is_relative_to(place.source):
        raise InputError(f"The output must lie outside the font, not at {output}.")
    Output(output, force).check()  # before a large source is read
    with explained(output, "Correct the source, and build again.", report):
        project = Project(place.source)
        outputs = [Output(path, force, place.is_private()) for path in project.outputs(output)]
        for each in outputs:
            each.check()
        fonts = compile_project(project, suffix, report)
    for each, data in zip(outputs, fonts, strict=True):
        each.write(data)
        report.fonts.append(str(each.path))
    return report
