"""The page itself, and the scripts, styles and pictures that it loads. None of them holds anything of a game."""

import html
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from microdot import Request, Response

from companion.core.game import Game
from companion.core.language import LANGUAGES, Language
from companion.core.messages import Words, _
from companion.frontends.web import limits
from companion.frontends.web.streams import worded

_STATIC = Path(__file__).parent / "static"
_KIVYS = Path(__file__).parent.parent / "kivy"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".ttf": "font/ttf", ".png": "image/png", ".jpg": "image/jpeg"}
_KEPT = {"Cache-Control": "max-age=86400"}

WRONG_LINK = _("This link no longer has a seat. Scan the code on the tablet again.")
_WORDS = {
    "connecting": _("Connecting…"),
    "lost": _("No link to the tablet. Trying again…"),
    "gone": WRONG_LINK,
    "unsent": _("The tablet did not answer. Look whether that was played before you try again."),
    "turn": _("Your turn"),
    "menu": _("Menu"),
    "undo": _("Undo"),
    "undone": _("Undone: {step}"),
    "close": _("Close"),
    "cancel": _("Cancel"),
    "language": _("Language"),
}


@cache
def _language(code: str) -> Language:
    return Language(code)


def language_of(request: Request) -> Language:
    """The one that was chosen on the page, or else the first of the phone's own that we speak."""
    wanted = f"{request.args.get('lang', '')},{request.headers.get('Accept-Language', '')}".lower()
    return _language(next((code for code in re.findall(r"(?:^|,)\s*([a-z]+)", wanted) if code in LANGUAGES), "en"))


def assets(game: Game) -> dict[str, Path]:
    """By name. A request only ever picks from this list."""
    folders = _KIVYS / "fonts", _KIVYS / "pictures", _KIVYS / "pictures" / "cards", _STATIC, game.folder / "page"
    return {path.name: path for folder in folders for path in folder.iterdir() if path.suffix in _TYPES}


def asset(path: Path) -> Response:
    kept = {} if path.suffix in (".js", ".css") else _KEPT
    return Response(path.read_bytes(), headers={"Content-Type": _TYPES[path.suffix], **kept})


def drawing(png: bytes) -> Response:
    return Response(png, headers={"Content-Type": _TYPES[".png"], **_KEPT})


def document(game: Game, words: Mapping[str, Words], language: Language) -> Response:
    given = {"words": {**_WORDS, **words}, "languages": LANGUAGES, "photoBytes": limits.PHOTO_BYTES}
    blanks = {"language": language.code, "title": game.title, "given": worded(given, language)}
    text = (_STATIC / "index.html").read_text("utf-8").format_map({key: html.escape(blanks[key]) for key in blanks})
    return Response(text, headers={"Content-Type": "text/html; charset=utf-8"})


def wrong_link(language: Language) -> Response:
    text = f'<!doctype html><html lang="{language.code}"><meta name="viewport" content="width=device-width">'
    text += f'<link rel="stylesheet" href="/static/frame.css"><p class="gone">{html.escape(language.say(WRONG_LINK))}'
    return Response(text, 404, {"Content-Type": "text/html; charset=utf-8"})
