"""Wins and scores by player, over the finished games of one kind."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from companion.core import fields
from companion.records.history import Entry, Game


class Result(NamedTuple):
    won: bool
    score: int | None


@dataclass(frozen=True)
class Standing:
    name: str  # as it was last spelt
    results: tuple[Result, ...]  # oldest first

    @property
    def wins(self) -> int:
        return sum(result.won for result in self.results)

    @property
    def scores(self) -> list[int]:
        return [result.score for result in self.results if result.score is not None]

    @property
    def average(self) -> float | None:
        return fmean(scores) if (scores := self.scores) else None


def results(game: Game) -> list[tuple[str, Result]]:
    summary = game.summary
    scores = summary.scores or (None,) * len(summary.players)
    return [(name, Result(name in summary.winners, score)) for name, score in zip(summary.players, scores, strict=True)]


def standings(newest_first: Iterable[Entry], game: str) -> list[Standing]:
    """Most wins first, and among equals whoever needed fewer games. Case and spaces do not make another player."""
    players: dict[str, tuple[str, list[Result]]] = {}
    for entry in newest_first:
        if isinstance(entry, Game) and entry.game == game and entry.counts:
            for name, result in results(entry):
                players.setdefault(fields.fold(name), (name, []))[1].append(result)
    table = [Standing(name, tuple(reversed(played))) for name, played in players.values()]
    return sorted(table, key=lambda each: (-each.wins, len(each.results), -(each.average or 0), each.name))
