"""The rules in our own words, for the reference screen."""

from companion.core.messages import Words, _

CHASE, ROUND, MOVING, HIDING, TRAILS, INVESTIGATING = range(6)  # the sections, in their order


def sections() -> list[tuple[Words, list[Words]]]:
    """Each section's title and paragraphs."""
    paragraphs: dict[Words, list[Words]] = {
        _("The chase"): [
            _("Diabolik and Eva are on the run from Ginko, Morrigan and four agents."),
            _("The criminals win when danger falls to 0. The police win by wounding one of them three times."),
            _("All eight pawns start in plain sight, each in a different place drawn at random."),
        ],
        _("A round"): [
            _("The criminals play first, then the police. Each side chooses the order of its own pawns."),
            _("A pawn has two actions, which must differ, and may pass instead. A hidden criminal only sneaks."),
            _("Whenever a criminal’s turn starts with both criminals hidden, danger drops by 1."),
        ],
        _("Moving"): [
            _("A route keeps to one colour: up to 3 steps on green roads, 2 on blue and 1 on purple."),
            _("It has at least one step and never returns to a place. Roads go both ways, and nobody blocks them."),
        ],
        _("Hiding and sneaking"): [
            _("A visible criminal with no police in the same place may hide, by taking a route in secret."),
            _("A hidden criminal must sneak in every turn, by taking another secret route."),
            _(
                "If police stand anywhere on a secret route, its start and end included, those places are "
                "announced as sightings. The police are not told in which order they were passed."
            ),
        ],
        _("Trails"): [
            _(
                "After a secret move, the destination’s card goes face down at the end of the criminal’s trail, "
                "with the pawn on it. When the trail is too long, its oldest card leaves."
            ),
            _("Each place has one card. If it lies in the partner’s trail, the pawn just steps onto it there."),
            _("A card that leaves a trail while the hidden partner stands on it joins the partner’s trail."),
            _("The police see how long each trail is, its face-up cards, and which card each pawn stands on."),
        ],
        _("Investigating and fighting"): [
            _("A police pawn investigates the place where it stands. If that card is in a trail, it turns up."),
            _("A criminal standing on that card is found: the pawn returns to the map, and its trail is cleared."),
            _("A police pawn may fight a visible criminal in the same place. Each hit on the die is a wound."),
        ],
    }
    return list(paragraphs.items())


def readings() -> list[tuple[Words, str | None]]:
    """What we assume where the rule book is silent or unclear, each with the option that changes it, if any."""
    return [
        (_("A trail holds 4 cards. Count the slots on your own copy."), "trail_slots"),
        (_("Danger starts at 12. Count the track on your own copy."), "danger"),
        (_("The die’s faces show 0, 0, 0, 1, 1 and 2 hits. Check your own die."), "die"),
        (_("A route has up to 3 steps on green, 2 on blue and 1 on purple, and may stop short."), "reach"),
        (_("Danger is checked when a round starts, and again when its first criminal finishes."), "danger_drop"),
        (_("The police need three wounds on one criminal, not three between the two."), "wounds"),
        (
            _("One criminal finishes before the other starts. The police may mix their actions in any order."),
            "police_turns",
        ),
        (_("A pawn may pass to end its turn early, but a hidden criminal cannot pass."), None),
        (_("A route has at least one step and visits no place twice, its start included."), None),
        (_("Hiding ends the turn, even as the first action."), None),
        (_("Hiding causes sightings just as sneaking does."), "sightings_on_hide"),
        (_("Only a visible criminal can be fought."), None),
        (
            _(
                "On returning to a place on their own trail, its card leaves the old slot and is laid again, "
                "face down, as the newest. A partner on it stays on it."
            ),
            "doubling_back",
        ),
        (
            _(
                "A card under the hidden partner is handed over when it drops off a full trail, as well as after a "
                "discovery. It becomes the partner's newest card, face up or down as it was, and can push out the "
                "oldest."
            ),
            None,
        ),
        (_("A card that an investigation turns up stays in its slot."), None),
    ]
