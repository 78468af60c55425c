"""A simulated dock on a pty, for tests that go through pyserial."""

import contextlib
import time

from companion.devices.dock.bench import Cable, SimulatedDock

GIVE_UP_SECONDS = 60


@contextlib.contextmanager
def plugged_in(speed=10):
    with SimulatedDock() as board, Cable(board, speed) as cable:
        yield cable


def until(condition, cable=None):
    """Waits for another thread, keeping the dock running meanwhile."""
    deadline = time.monotonic() + GIVE_UP_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        if cable:
            cable.play([], 20)
        time.sleep(0.01)
    return result
