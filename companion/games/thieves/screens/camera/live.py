"""The camera over a hands-free game. Its picture is not shown, since it sees open drawers and hands of cards."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from companion.core.messages import Words, _, joined
from companion.frontends.kivy.camera.source import camera, choose_camera
from companion.frontends.kivy.kit.controls import Button, Kind
from companion.frontends.web.camera import WATCHING
from companion.games.thieves.actions import CushionsPlaced, NoSight
from companion.games.thieves.camera.live import TableWatch, placed, stored_points
from companion.games.thieves.rules.cards import Role
from companion.games.thieves.screens.camera.aim import AimScreen, known_faces
from vision.arrays import Array
from vision.track.deck import Face
from vision.track.layout import Points
from vision.track.sight import Sight

# By whether the match is watching.
_CHIPS = {True: (_("Watching"), "eye"), False: (_("No picture"), "warning"), None: (_("Starting"), "camera")}


def _latest() -> Array | None:
    frame = camera.frame
    return None if frame is None else frame.image


class LiveCamera:
    """Hands the sights to the match of the `play` screen."""

    def __init__(self, play: Any) -> None:
        self._play, self._names, self._closed = play, play.view.setup.names, False
        points, faces = play.aim or (self._stored_points(), known_faces())
        play.aim = None
        self.watch = TableWatch(_latest, self._tell, points, faces) if points and faces else None
        play.match.observe(placed(points, self._names) if self.watch else CushionsPlaced(None))
        self.resume()

    def _seats(self) -> dict[int, str]:
        return {seat: player.name for seat, player in enumerate(self._play.view.players) if not player.left}

    def _stored_points(self) -> Points:
        points = stored_points(self._play.view.cushion_places, self._names)
        return {place: point for place, point in points.items() if place[0] in (None, *self._seats())}

    def _tell(self, sight: Sight | NoSight) -> None:
        self._play.shell.soon(partial(self._observe, sight))

    def _observe(self, sight: Sight | NoSight) -> None:
        if self._closed:
            return
        watching = self._play.view.sensors.watching
        self._play.match.observe(sight)
        # An exposure that is held would never get over a change of light.
        camera.guide(self, replace(WATCHING, held=isinstance(sight, Sight) and not sight.blind))
        if watching and self._play.view.sensors.watching is False and (trouble := self._trouble()):
            self._play.shell.toast(trouble)

    def learn(self, card: int, role: Role) -> None:
        if self.watch:
            self.watch.learn(card, role.value)

    def pause(self) -> None:
        camera.release(self)

    def resume(self) -> None:
        if self.watch:
            camera.hold(self, self._play.shell)

    def close(self) -> None:
        if self.watch and not self._closed:
            self._closed = True
            self.watch.close()
            camera.release(self)
            self._play.match.observe(placed(self.watch.points, self._names))  # they may have shifted

    def chip(self) -> tuple[Words, str, Kind]:
        return *_CHIPS[self._play.view.sensors.watching], "quiet"

    def _trouble(self) -> Words:
        if self.watch is None:
            return _("The camera has not been aimed.")
        if self.watch.failing:
            return _("The app met a fault while counting. It keeps trying, and the game goes on without it.")
        unseen = _("The camera does not see the table. Put on a light, or aim it again.")
        return camera.trouble or (unseen if self.watch.blind else "")

    def menu(self) -> None:
        choose = partial(choose_camera, self._play.shell, self._play.update)
        options = [
            Button(_("Aim the camera again"), self._aim_again, "aim", icon="eye"),
            Button(_("Choose a camera"), choose, "choose-camera", icon="camera"),
        ]
        warning = _("Aiming shows the camera’s picture: close the drawers and hide your cards first.")
        self._play.shell.dialogs.choose(_("Camera"), options, joined([self._trouble(), warning]))

    def _aim_again(self) -> None:
        def aimed(points: Points, faces: Sequence[Face]) -> None:
            self._play.aim = points, faces
            self._play.shell.pop()

        self._play.release_devices()
        self._play.shell.push(AimScreen(self._seats(), aimed, None, self._stored_points()))
