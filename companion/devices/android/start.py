"""Gives the app what a desktop's environment would: a data folder, a place for scratch files and a language."""

import os
import shutil
import tempfile
from pathlib import Path

from jnius import autoclass

from companion.records.disk import HOME_VARIABLE


def prepare_environment() -> None:
    activity = autoclass("org.kivy.android.PythonActivity").mActivity
    files = Path(activity.getFilesDir().getAbsolutePath())
    # Beside the "app" folder, which python-for-android empties at every update.
    os.environ[HOME_VARIABLE] = str(files / "data")
    os.environ.setdefault("HOME", str(files))
    os.environ["LANGUAGE"] = autoclass("java.util.Locale").getDefault().getLanguage()
    scratch = Path(activity.getCacheDir().getAbsolutePath()) / "scratch"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True, exist_ok=True)
    tempfile.tempdir = str(scratch)
    # It looks up the app's own Java classes as it loads, and the dock's thread cannot see those.
    import usb4a.usb  # noqa: F401
