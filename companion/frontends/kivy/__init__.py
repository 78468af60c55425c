"""The tablet's front end. Its screens are given views, never a game's state. This module loads no Kivy."""

import sys

from companion.core.messages import Message, _

FULL_SCREEN = "full_screen"  # the settings' key, which is read before Kivy is loaded


def describe_graphics() -> list[str]:
    """What draws the open window."""
    from kivy.graphics import opengl

    names = (opengl.GL_VENDOR, opengl.GL_RENDERER, opengl.GL_VERSION)
    return [opengl.glGetString(name).decode(errors="replace") for name in names]


def graphics_advice() -> Message:
    if sys.platform == "linux":
        return _("Nothing can be drawn here. On Debian or Ubuntu, run “{command}”.").format(
            command="sudo apt install libgl1 libegl1 libgl1-mesa-dri"
        )
    return _("Nothing can be drawn here: the app needs OpenGL 2. Install the latest driver for your graphics card.")
