"""Fuga on a phone: either side's seat, and the table's."""
