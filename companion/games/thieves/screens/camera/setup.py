"""The camera's own screen: which camera, teaching it the owner's table, and its sample."""

from collections.abc import Callable, Sequence
from functools import partial

from kivy.uix.widget import Widget

from companion.core.errors import Refusal
from companion.core.messages import Words, _, joined, ngettext
from companion.frontends.kivy import files
from companion.frontends.kivy.camera.picture import CaptureScreen, PictureView, ViewfinderScreen
from companion.frontends.kivy.camera.source import choose_camera, chosen_label
from companion.frontends.kivy.kit import theme
from companion.frontends.kivy.kit.controls import Action, Button, Switch
from companion.frontends.kivy.kit.dialogs import Dialog
from companion.frontends.kivy.kit.layout import Panel, Part, column, live, portrait, reused, row, short, sized, split
from companion.frontends.kivy.kit.text import Paragraph, Text
from companion.frontends.kivy.kit.theme import TARGET, signed
from companion.frontends.kivy.practice import sample_button
from companion.frontends.kivy.shell import Shell
from companion.games.thieves.camera import photos
from companion.games.thieves.camera.count import PhotoCount
from companion.games.thieves.practice import CLIP, camera_sample
from companion.games.thieves.rules.gems import OWNED, Gems, gems_text
from companion.games.thieves.rules.setup import STARTING_FAKES
from companion.games.thieves.screens.camera import marks
from companion.games.thieves.screens.camera.review import LEARNING, photograph
from companion.games.thieves.screens.practice import SensorSample
from vision import samples
from vision.arrays import Array
from vision.lessons import Profile
from vision.photos import read_photo
from vision.reading import Cushion, Label, Reading
from vision.sources_feed import for_screen

_TITLE = _("Teach it your table")
_KEEPS = _("The lesson keeps its photo, here and in backups.")


def _learn(shell: Shell, job: Callable[[], Profile], then: Action) -> None:
    """Runs a lesson behind a notice, and says how it went."""
    wait = Paragraph(_("This takes a few seconds."), align="center")
    notice = shell.dialogs.open(Dialog(_("Learning your table…"), wait, firm=True))

    def learnt(profile: Profile) -> None:
        notice.close()
        then()
        if check := profile.check:
            shell.dialogs.tell(photos.verdict(check), photos.explained(check))

    def refused(refusal: Refusal) -> None:
        notice.close()
        shell.dialogs.tell(_("Nothing was learnt"), refusal.reason)

    shell.work(job, learnt, refused)


def learn_from_whites(shell: Shell, image: Array, whites: Sequence[Cushion], fakes: Gems, then: Action) -> None:
    if not whites:
        shell.dialogs.tell(_("Nothing was learnt"), _("No white cushion was found. Try the one-minute set-up."))
        return
    question = ngettext(
        "The camera sees {count} white cushion. Does it hold {gems}?",
        "The camera sees {count} white cushions. Does each hold {gems}?",
        len(whites),
    ).format(gems=gems_text(fakes))
    job = partial(photos.learn, image, [Label("white", fakes._asdict(), one.centre, one.outline) for one in whites])
    shell.dialogs.confirm(_TITLE, joined([question, _KEEPS]), _("Yes, learn"), partial(_learn, shell, job, then))


def _still(name: str) -> tuple[Array, tuple[Cushion, ...]]:
    return samples.sample(name) if name in samples.NAMES else (read_photo(CLIP / f"{name}.jpg"), ())


class CameraSample(SensorSample):
    def slide_widget(self) -> Widget:
        beside_the_app = super().slide_widget
        return Part(
            lambda: self.picture.picture in samples.NAMES, lambda photo: self.sensor() if photo else beside_the_app()
        )

    def sensor(self) -> Widget:
        def load(name: str) -> Widget:
            view = PictureView()
            self.shell.work(partial(_still, name), lambda still: self._show(view, *still))
            return view

        return self.captioned(_("What the camera sees"), Part(lambda: self.picture.picture, load))

    def _show(self, view: PictureView, frame: Array, cushions: tuple[Cushion, ...]) -> None:
        def draw_marks(view: PictureView) -> None:
            for cushion in cushions:
                marks.draw_outline(view, cushion, self.palette.bright)
                marks.draw_gems(view, cushion)
                if cushion.colour in OWNED:
                    points = Gems(**cushion.counts).points * (1 if cushion.colour == "black" else -1)
                    marks.draw_tag(view, cushion, signed(points), "check", self.palette.bright)

        view.overlay = draw_marks
        view.show(for_screen(frame, 1280), frame)


class CameraScreen(ViewfinderScreen):
    caption = _("Camera")

    def __init__(self) -> None:
        super().__init__()
        self._learnt: tuple[int, Words, bool] = 0, "", False  # how many photos are kept, and the profile's status

    def actions(self) -> list[Widget]:
        return [sample_button(self, partial(CameraSample, _("A sample: no real camera is in use"), camera_sample))]

    def shown(self) -> None:
        super().shown()
        self._reload()

    def _reload(self, _none: object = None) -> None:
        def show(learnt: tuple[int, Words, bool]) -> None:
            self._learnt = learnt
            self.update()

        self.shell.work(lambda: (len(photos.confirmed()), *photos.status()), show)

    def body(self) -> Widget:
        choose = Button(_("Camera"), partial(choose_camera, self.shell, self.update), "choose-camera", icon="camera")
        live(choose, lambda button: button.set(text=chosen_label(self.shell.settings)))
        camera = column(reused(self.viewfinder), choose)
        camera.size_hint_y = 0.85 if portrait() else 1
        return split(camera, Part(lambda: self._learnt, lambda learnt: self._teaching(*learnt)))

    def _teaching(self, confirmed: int, taught: Words, trouble: bool) -> Widget:
        def small(text: Words, action: Action, key: str, offered: object = confirmed) -> Button:
            return Button(text, action if offered else None, key, size=16, height=TARGET)

        def asking(question: Words, yes: Words, job: Action) -> Action:
            work = partial(shell.work, job, self._reload)
            return partial(shell.dialogs.confirm, question, _("This cannot be undone."), yes, work)

        shell, tall = self.shell, partial(Button, height=68 if short() or portrait() else 84)
        every_kind = _("A few gems of each kind on each cushion")
        dealt = _("The white cushions, just as they are dealt")
        keep = _("Keep confirmed photos, and learn from corrections")
        kept = ngettext("{count} confirmed photo is kept.", "{count} confirmed photos are kept.", confirmed)
        reset = asking(_("Forget your table?"), _("Forget"), photos.reset_profile)
        delete = asking(_("Delete the confirmed photos?"), _("Delete"), photos.delete_confirmed)
        learn = partial(_learn, shell, photos.learn_confirmed, self._reload)
        export = partial(files.export, shell, _("Export the photos"), "gem-photos.zip", photos.export_confirmed)
        status = taught or _("It has not been taught yet. Teach it if it often miscounts.")
        return Panel(
            sized(Text(_TITLE, theme.LARGE, self.palette.bright, "display"), height=32),
            tall(_("One-minute set-up"), self._set_up, "set-up", kind="main", icon="gem", detail=every_kind),
            tall(_("From a new game"), self._from_new_game, "new-game", icon="cards", detail=dealt),
            row(
                Text(status, theme.SMALL + 1, self.palette.warning if trouble else None, align="left"),
                sized(small(_("Forget"), reset, "reset", taught), width=130),
            ),
            Switch(keep, shell.settings.get(LEARNING, False), partial(shell.settings.set, LEARNING), "learning"),
            marks.note(joined([kept, _("Backups include them.")]), height=30),
            row(
                small(_("Learn"), learn, "learn-confirmed"),
                small(_("Export"), export, "export"),
                small(_("Delete"), delete, "delete"),
                height=TARGET,
            ),
            gap=8 if short() else 12,
        )

    def _set_up(self) -> None:
        def confirmed(image: Array, count: PhotoCount) -> None:
            _learn(self.shell, partial(photos.learn, image, count.truth(), count.not_cushions()), self._reload)

        hint = _("Lay a few gems of each kind on a black, a white and the red cushion.")
        photograph(self.shell, _TITLE, joined([hint, _KEEPS]), confirmed)

    def _from_new_game(self) -> None:
        def found(image: Array, reading: Reading) -> None:
            whites = [cushion for cushion in reading.cushions if cushion.colour == "white"]
            learn_from_whites(self.shell, image, whites, STARTING_FAKES, self._reload)

        def look(image: Array) -> None:
            self.shell.work(partial(photos.recognise, image), partial(found, image))

        hint = _("Take the white cushions as they are dealt, each with {gems}.").format(gems=gems_text(STARTING_FAKES))
        self.shell.push(CaptureScreen(_TITLE, look, hint))
