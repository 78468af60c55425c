import random
import struct
import tracemalloc

from hypothesis import given, settings
from hypothesis import strategies as st

from companion.devices.dock import protocol
from companion.devices.dock.events import Interpreter
from companion.devices.dock.protocol import MAX_MESSAGE, Beams, Deframer, Heartbeat, Session, frame
from companion.devices.dock.sensors import Thresholds
from tests.dock.fuzz import AWKWARD, build_decoder, traffic

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
any_message = st.lists(st.sampled_from(AWKWARD) | st.integers(0, 255), min_size=1, max_size=MAX_MESSAGE).map(bytes)
GREETING = frame(b"GDOCK\x01\x01")


def edge(number, ms, session=1):
    return frame(struct.pack("<cHBI4H", b"E", session, number % 256, ms % 2**32, number % 4096, 0, 0, 0))


def heartbeat(number, ms, session=1):
    return frame(struct.pack("<cHBI", b"T", session, number, ms))


def greeted():
    session = Session(0, Thresholds())
    session.receive(GREETING)
    return session


def test_the_frame_of_the_standard_check_string():
    assert frame(b"123456789") == b"\x7e123456789\x29\xb1\x7e"


@quick
@given(st.lists(any_message, max_size=5), st.integers(1, 50), st.binary(max_size=200))
def test_messages_survive_any_split_and_any_noise_before_them(sent, size, noise):
    deframer = Deframer()
    deframer.feed(noise + b"\x7e")
    data = b"".join(map(frame, sent))
    assert [message for at in range(0, len(data), size) for message in deframer.feed(data[at : at + size])] == sent


@quick
@given(any_message)
def test_no_flipped_bit_gets_through_or_harms_the_next_frame(message):
    data = frame(message)
    for bit in range(8, 8 * len(data) - 8):
        damaged = bytearray(data)
        damaged[bit // 8] ^= 1 << bit % 8
        assert Deframer().feed(bytes(damaged) + frame(b"next")) == [b"next"]


@quick
@given(st.randoms(use_true_random=True), st.integers(0, 2**32))
def test_reports_come_out_once_and_in_order_however_they_are_lost_and_repeated(luck, start):
    session, heard, acknowledged = greeted(), [], 0
    while acknowledged < 300:
        for number in range(acknowledged, min(acknowledged + 8, 300)):
            heard += session.receive(edge(number, start + 10 * number) * luck.choice([0, 1, 1, 1, 2]))
        if luck.random() < 0.7:
            acknowledged = len(heard)
    assert heard == [(10 * number, Beams(protocol.beams_in(number))) for number in range(300)]


def test_the_clock_runs_on_when_the_docks_wraps():
    assert [ms for ms, _sensed in greeted().receive(edge(0, 2**32 - 5) + edge(1, 5))] == [0, 10]


def test_time_does_not_pass_while_a_report_is_missing():
    session = greeted()
    session.receive(edge(0, 100))
    assert session.receive(heartbeat(2, 900)) == []
    assert session.receive(edge(1, 150) + heartbeat(2, 950))[-1] == (850, Heartbeat())


def test_a_reset_starts_a_new_session_on_the_same_clock():
    for sign_of_reset in (heartbeat(0, 60, session=0), heartbeat(2, 60)):
        session = greeted()
        session.receive(edge(0, 5000) + edge(1, 5400) + sign_of_reset)
        assert Deframer().feed(session.to_send(0)) == [protocol.command(protocol.START, 2, 0, Thresholds())]
        assert [ms for ms, _sensed in session.receive(edge(0, 70, session=2) + edge(1, 100, session=2))] == [400, 430]


def test_another_protocol_is_not_listened_to():
    session = Session(0, Thresholds())
    assert session.receive(frame(b"GDOCK\x02\x01more") + edge(0, 0)) == []
    assert session.protocol == 2


def test_endless_input_takes_no_memory():
    session = greeted()
    tracemalloc.start()
    for _ in range(2000):
        session.receive(b"\x55" * 4096)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000
    assert session.receive(edge(0, 0))


def test_both_decoders_agree_on_fuzzed_traffic(tmp_path):
    data = traffic(random.Random(1), 20_000)
    found = Deframer().feed(data)
    assert len(found) > 5000
    assert build_decoder(tmp_path)(data) == b"".join(map(frame, found))


def test_the_host_makes_sense_of_any_well_framed_report():
    luck = random.Random(2)
    session, interpreter, ms, events = greeted(), Interpreter(Thresholds()), 0, []
    for number in range(5000):
        ms += luck.choice([0, 1, 50, 400, 400_000])
        values = [luck.choice([0, 1, 15, 512, luck.randrange(65536)]) for _ in range(4)]
        report = struct.pack("<cHBI4H", bytes([luck.choice(b"EEEEKKFSB")]), 1, number % 256, ms, *values)
        (timed,) = session.receive(frame(report))
        events += interpreter.feed(*timed)
    assert len({type(event) for event in events}) >= 8
    session.receive(traffic(luck, 5000))
    session.reconnect()
    session.receive(GREETING)
    assert session.understood
