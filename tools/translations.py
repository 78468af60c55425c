"""Brings the catalogues up to date with the source, and compiles them: python -m tools.translations [LANGUAGE...]

Each game has catalogues of its own, for the sentences that the rest of the app does not have.
"""

import io
import sys
from copy import deepcopy
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from companion.core.game import GAMES
from companion.core.language import DOMAIN, LANGUAGES

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "companion"
OWNERS = [PACKAGE, *(game.folder for game in GAMES.values())]
TRANSLATED = [code for code in LANGUAGES if code != "en"]


def source_messages() -> dict[Path, Catalog]:
    """By the folder whose catalogues hold them."""
    templates = {owner: Catalog() for owner in OWNERS}
    for file, _line, message, _comments, _context in extract_from_dir(PACKAGE, keywords=DEFAULT_KEYWORDS):
        templates[next(owner for owner in reversed(OWNERS) if (PACKAGE / file).is_relative_to(owner))].add(message)
    for owner in OWNERS[1:]:
        for shared in filter(lambda each: each.id, templates[PACKAGE]):
            templates[owner].delete(shared.id)
    return templates


def po_path(owner: Path, language: str) -> Path:
    return owner / "locale" / language / "LC_MESSAGES" / f"{DOMAIN}.po"


def read(owner: Path, language: str) -> Catalog:
    with po_path(owner, language).open("rb") as file:
        return read_po(file, locale=language)


def compiled(catalogue: Catalog) -> bytes:
    data = io.BytesIO()
    write_mo(data, catalogue)
    return data.getvalue()


def _is_translated(string: str | tuple[str, ...]) -> bool:
    return bool(string) and all(string)


def main() -> None:
    templates = source_messages()
    for language in sys.argv[1:] or TRANSLATED:
        found = [read(owner, language) for owner in OWNERS if po_path(owner, language).exists()]
        # A sentence that moves to another folder takes its translation along.
        known = {each.id: each.string for catalogue in found for each in catalogue if _is_translated(each.string)}
        for owner, template in templates.items():
            path = po_path(owner, language)
            catalogue = read(owner if path.exists() else PACKAGE, language)
            catalogue.update(deepcopy(template), no_fuzzy_matching=True, update_creation_date=False)
            for each in catalogue:
                if not _is_translated(each.string):
                    each.string = known.get(each.id, each.string)
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                write_po(file, catalogue, width=120, ignore_obsolete=True, no_location=True, sort_output=True)
            path.with_suffix(".mo").write_bytes(compiled(catalogue))
            missing = sum(not _is_translated(each.string) for each in catalogue if each.id)
            print(f"{path.relative_to(ROOT)}: {len(catalogue)} messages, {missing} to translate")


if __name__ == "__main__":
    main()
