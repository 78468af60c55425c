"""The append-only game file and the other things kept on disk."""
