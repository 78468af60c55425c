"""The exchange about what lies on the cushions: the final count, corrections, and the check of a guess."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from companion.core.errors import Illegal
from companion.core.fields import Line
from companion.core.messages import Words, _, listed
from companion.games.thieves.actions import AndThen, Draft, EnterCounts, Photographed, SetGems
from companion.games.thieves.exchange.offer import Counter, Offer, Photo
from companion.games.thieves.rules.cards import ROLES, Role, role_name
from companion.games.thieves.rules.gems import FAKES, NO_GEMS, OWNED, RED, Cushion, Gem, Gems, cushion_name, gems_text
from companion.games.thieves.rules.lines import cushions_line
from companion.games.thieves.rules.setup import Stage, why_unlikely
from companion.games.thieves.views.view import OpenQuestion, PlayerView, View
from companion.match.match import NOT_OFFERED
from companion.match.seats import CANCEL, Choice, SeatView, SetDraft

Counts = Mapping[Cushion, Gems]

CLOSE = "ok"  # the key of the choice that closes a single cushion
_TITLES = {"black": _("Real gems"), "white": _("Fakes left"), "red": _("Red cushion")}
_UNLIKELY, _RIGHT = _("Is that count right?"), _("Yes, it is right")


def key(cushion: Cushion) -> str:
    return f"{cushion[0] or ''}:{cushion[1]}"


def _counter(name: str, cushion: Cushion, gems: Gems, note: Words = "") -> Counter:
    colour = cushion[1]
    return Counter(name, cushion, colour, gems, FAKES if colour == "white" else tuple(Gem), _TITLES[colour], note)


def _if_likely(view: View, draft: Draft, counts: Counts, move: object) -> object:
    """A count that the game's gems cannot make up is questioned first. The table may have other gems, though."""
    why = why_unlikely(view.setup, counts)
    return draft.confirm(_UNLIKELY, why, yes=_RIGHT, move=move) if why else move


def move_for(said: SetGems | Photographed, seen: SeatView[View]) -> object:
    """What gems from a counter or a photo mean just now. On the tablet, each tap of a count is saved at once."""
    view, draft, offer = seen.game, seen.draft, seen.exchange
    assert isinstance(offer, Offer)
    if isinstance(said, Photographed):
        return _photographed(said, view)
    kinds = {each.cushion: each.kinds for each in offer.counters}
    fits = (each in kinds and {*dict(gems.kinds())} <= {*kinds[each]} for each, gems in said.gems.items())
    if offer.question or not all(fits):
        raise Illegal(NOT_OFFERED)
    if view.stage is Stage.COUNT and view.me is None:
        return cushions_line("correct", _with_partners(view, said.gems))
    if draft.cushion and view.setup.hands_free and not _is_saved_whole(view, draft):
        vouched = why_unlikely(view.setup, {draft.cushion: view.cushions[draft.cushion]})
        return _if_likely(view, draft, {} if vouched else said.gems, cushions_line("correct", said.gems))
    return draft.but(gems={**draft.gems, **said.gems})


def _photographed(photo: Photographed, view: View) -> object:
    """Its review has questioned an unlikely count already."""
    asked = view.question.cushions if view.question else ()
    if view.stage is Stage.COUNT and photo.gems:
        complete = photo.whole_table and len(photo.gems) == len(OWNED) * len(view.seated)
        return EnterCounts(_with_partners(view, photo.gems), finish=complete)
    if checked := {cushion: gems for cushion, gems in photo.gems.items() if cushion in asked}:
        return cushions_line("check", checked)
    raise Illegal(_("None of those cushions is being asked for."))


# The final count.


def _cushions_of(names: Iterable[str | None]) -> list[Cushion]:
    return [(name, colour) for name in names for colour in OWNED]


def counted(view: View, cushions: Iterable[Cushion]) -> dict[Cushion, Gems]:
    """Those that the final count has so far."""
    known = view.cushions
    return {cushion: known[cushion] for cushion in cushions if cushion[0] in view.counted}


def so_far(view: View, names: Iterable[str | None]) -> dict[Cushion, Gems]:
    """Both cushions of each. They are empty until they have been counted."""
    cushions = _cushions_of(names)
    return dict.fromkeys(cushions, NO_GEMS) | counted(view, cushions)


def _with_partners(view: View, counts: Counts) -> dict[Cushion, Gems]:
    return so_far(view, (name for name, _colour in counts)) | dict(counts)


def _everybody(view: View) -> dict[Cushion, Gems]:
    return so_far(view, (player.name for player in view.seated))


def final_line(view: View) -> Line:
    return cushions_line("count", _everybody(view))


def _podium(view: View, draft: Draft) -> Choice:
    """A phone always asks, since its button comes up where Confirm was."""
    missing = listed(player.name for player in view.seated if player.name not in view.counted)
    counting, why = listed(view.counting), why_unlikely(view.setup, _everybody(view))
    doubts = {
        _UNLIKELY: why,
        _("Are those cushions empty?"): missing and _("Nothing has been entered for {names}.").format(names=missing),
        _("Show the podium?"): counting and _("Still counting on a phone: {names}.").format(names=counting),
    }
    move: object = final_line(view)
    if view.me or any(doubts.values()):
        title = next((title for title, doubt in doubts.items() if doubt), _("Show the podium?"))
        text = [*filter(None, doubts.values())] or [_("This ends the game for everybody.")]
        move = draft.confirm(title, *text, yes=_("Yes, score it"), move=move)
    return Choice("podium", _("Show the podium"), None if view.me and counting else move, main=True)


def _tabs(view: View, draft: Draft) -> list[tuple[Choice, int | None]]:
    return [
        (
            Choice(f"player:{player.name}", player.name, draft.but(tab=tab), selected=tab == draft.tab),
            player.score if view.stage is Stage.COUNT and player.name in view.counted else None,
        )
        for tab, player in enumerate(view.seated)
    ]


def final_count(view: View, draft: Draft) -> Offer:
    names = [player.name for player in view.seated]
    name = names[draft.tab]
    own = so_far(view, [name])
    go_on = _podium(view, draft)
    if name != names[-1] and {*view.counted, name} != {*names}:
        entered = () if name in view.counted else (cushions_line("correct", own),)
        go_on = Choice("next-player", _("Next player"), AndThen(entered, Draft(tab=draft.tab + 1)), main=True)
    return Offer(
        warnings=(why_unlikely(view.setup, _everybody(view)),),
        choices=(go_on,),
        hint=_("Tap a gem to add one, or 123 for a number, or let the camera count."),
        heading=name,
        counters=tuple(_counter(cushion[1], cushion, gems) for cushion, gems in own.items()),
        photos=(
            Photo("photo", _("Photograph these cushions"), name),
            Photo("photo-table", _("Photograph the whole table"), None),
        ),
        tabs=tuple(_tabs(view, draft)),
    )


def on_a_phone(view: View, draft: Draft) -> Offer:
    """Nothing counts until its player has looked it over."""
    if view.stage is not Stage.COUNT or view.me is None or view.player(view.me).left:
        return Offer()
    cancel = Choice("discard", _("Cancel"), SetDraft(Draft()))
    if draft.photo and draft.photo.asked:
        return Offer(_("{name}: tap one of their cushions").format(name=draft.photo.asked), choices=(cancel,))
    table = _everybody(view) | dict(draft.gems)
    warnings = [why_unlikely(view.setup, table)]
    if draft.gems:
        notes = draft.photo.notes if draft.photo else {}
        confirm = Choice("counted", _("Confirm"), _if_likely(view, draft, table, EnterCounts(draft.gems)), main=True)
        counters = (_counter(key(each), each, gems, notes.get(each, "")) for each, gems in draft.gems.items())
        prompt = _("Check the figures, then confirm")
        return Offer(prompt, warnings=tuple(warnings), choices=(cancel, confirm), counters=tuple(counters))
    choices = [Choice("by-hand", _("Count by hand"), draft.but(gems=so_far(view, [view.me])))]
    if all(player.name in view.counted for player in view.seated):
        choices.insert(0, _podium(view, draft))
        warnings += [_("Still counting on a phone: {names}.").format(names=listed(view.counting))] * bool(view.counting)
    photos = Photo("photo", _("Photograph my cushions"), view.me), Photo("photo-table", _("Photograph the table"), None)
    return Offer(warnings=tuple(warnings), choices=tuple(choices), photos=photos)


# Corrections.


def correction(view: View, draft: Draft) -> Offer:
    """Sets cushions, alarms and cards to what the table shows. The last tab is the red cushion."""
    tabs, has_cushions = _tabs(view, draft), view.setup.keeps_cushions or view.over
    player = view.seated[draft.tab] if draft.tab < len(tabs) else None
    if has_cushions:
        tabs.append((Choice("red", _TITLES["red"], draft.but(tab=len(tabs)), selected=player is None), None))
    shown = (_cushions_of([player.name]) if player else [RED]) if has_cushions else []
    table, done = view.cushions | dict(draft.gems), Draft(swapped=draft.swapped)
    line = cushions_line("correct", draft.gems)
    for (name, field), value in (draft.correction or {}).items():
        line["players"].setdefault(name, {})[field] = value
    save = _if_likely(view, draft, table if table != view.cushions else {}, AndThen((line,), done))
    offer = Offer(
        _("Make it match the table"),
        beside=(
            Choice(CANCEL, _("Cancel"), SetDraft(done)),
            Choice("save", _("Save"), save if draft.gems or draft.correction else None, main=True),
        ),
        counters=tuple(_counter(cushion[1], cushion, table[cushion]) for cushion in shown),
        tabs=tuple(tabs),
    )
    if player is None or view.over or view.setup.hands_free:
        return offer
    return _with_belongings(offer, view, draft, player)


def _with_belongings(offer: Offer, view: View, draft: Draft, player: PlayerView) -> Offer:
    def now(field: str) -> Any:
        return (draft.correction or {}).get((player.name, field), getattr(player, field))

    def choice(name: str, label: Words, field: str, value: object, selected: bool) -> Choice:
        move = draft.but(correction={**(draft.correction or {}), (player.name, field): value})
        return Choice(name, label, move, selected=selected)

    rows: dict[Words, dict[Role, Choice]] = {}
    if player.card is not None:
        cards = {each: choice(f"card:{each}", role_name(each), "card", each, each is now("card")) for each in ROLES}
        rows[_("This round’s card")] = cards
    if view.round > 1:
        played = set(now("played"))
        rows[_("Cards set aside")] = {
            each: choice(f"played:{each}", role_name(each), "played", sorted(played ^ {each}), each in played)
            for each in ROLES
        }
    alarm = choice("alarm", _("Has the alarm in hand"), "alarm", not now("alarm"), now("alarm"))
    heading = "" if rows or offer.counters else _("No card has been played yet.")
    return replace(offer, heading=heading, toggles=(alarm,) if offer.counters else (), cards=rows)


# Single cushions.


def to_open(draft: Draft, counts: Counts) -> dict[Cushion, tuple[Gems, Choice]]:
    return {
        each: (gems, Choice(f"cushion:{key(each)}", cushion_name(each), draft.but(cushion=each, card_of=None)))
        for each, gems in counts.items()
    }


def _is_saved_whole(view: View, draft: Draft) -> bool:
    """A count that the podium waits for is saved only at Done, even if the camera's doubt has ended meanwhile."""
    return view.setup.hands_free and bool(view.sensors.doubts or draft.gems)


def one_cushion(view: View, draft: Draft, cushion: Cushion) -> Offer:
    counter = _counter("count", cushion, draft.gems.get(cushion, view.cushions[cushion]))._replace(title="")
    move: object = draft.but(cushion=None)
    if _is_saved_whole(view, draft):
        gems = {cushion: view.cushions[cushion], **draft.gems}
        said = AndThen((cushions_line("correct", gems),), replace(draft, cushion=None, gems={}, question=None))
        move = _if_likely(view, draft, gems, said)
    done = Choice(CLOSE, _("Done"), move, main=True)
    return Offer(choices=(done,), heading=cushion_name(cushion), counters=(counter,))


def settle(view: View, draft: Draft, question: OpenQuestion) -> Offer:
    """The first cushion that the podium waits for, with its picture and its likeliest counts."""
    doubt = view.sensors.doubts[0]
    return Offer(
        picture=doubt,
        heaps={
            (gems, False): Choice(f"count:{number}", gems_text(gems), cushions_line("correct", {doubt.cushion: gems}))
            for number, gems in enumerate(doubt.counts)
        },
        choices=(Choice("other-count", _("Another count"), draft.but(cushion=doubt.cushion)), *question.options),
    )


def check(view: View, draft: Draft, question: OpenQuestion) -> Offer:
    """Of the cushions that a guess has left in doubt: one tap if they match, or a photo, or the right gems."""
    counts = {cushion: draft.gems.get(cushion, view.cushions[cushion]) for cushion in question.cushions}
    right = _if_likely(view, draft, view.cushions | counts if draft.gems else {}, cushions_line("check", counts))
    owners = list(dict.fromkeys(name for name, _colour in counts if name))
    return Offer(
        preview=_("Tap a cushion that is different."),
        choices=(*question.options, Choice("checked", _("Yes, that is right"), right, main=True)),
        photos=(Photo("photo", _("Take a photo"), owners[0] if len(owners) == 1 else None),) if owners else (),
        cushions=to_open(draft, counts),
    )
