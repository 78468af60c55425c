"""Android's way in: python-for-android runs the file of this name. Elsewhere, use the `companion` command."""

from companion.devices.android import prepare_environment
from companion.frontends.kivy.launch import open_app

prepare_environment()
open_app()
