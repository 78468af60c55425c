"""`companion doctor`."""

import os
from pathlib import Path

import click

from companion.frontends.doctor import checks, report
from companion.frontends.kivy import launch
from companion.records import disk


@click.command()
@click.option(
    "--report",
    "path",
    type=click.Path(dir_okay=False, path_type=Path),
    default=report.FILE,
    show_default=True,
    help="Where to save the report.",
)
def command(path: Path) -> None:
    """Check this device, and save a report with no names or secrets in it. The status is 1 if there is trouble."""
    disk.check_output(path, report.SIGNATURE)
    # OpenCV complains of each camera that is not there.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    findings = {}
    for topic, check in checks.checks(launch.try_graphics()).items():
        finding = findings[topic] = check()
        click.echo(f"{report.MARKS[finding.state]:<8}{topic!s}: {finding.says!s}")
        if finding.advice:
            click.echo(f"{'':<8}{finding.advice!s}")
    report.save(findings, path)
    click.echo(f"The report is in {path}.")
    if any(finding.state == "trouble" for finding in findings.values()):
        raise SystemExit(1)
