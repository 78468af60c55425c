"""Master Thieves on a phone: a player's seat, and the table's."""
