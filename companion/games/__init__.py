"""The games, each in a folder of its own."""

from companion.frontends import plugins
from companion.games.fuga.plugin import PLUGIN as FUGA
from companion.games.thieves.plugin import PLUGIN as THIEVES

plugins.register(THIEVES, FUGA)
