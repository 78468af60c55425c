import codecs
import json
import tracemalloc

import pytest

from companion.core.errors import Illegal, Malformed
from companion.records import reader, text
from companion.records.open_record import OpenRecord
from companion.records.text import encode
from companion.records.timeline import MAX_LINES
from tests.records.helpers import GAMES, outcome, record, text_of


def respelt(value, change):
    if isinstance(value, dict):
        return {change(key): respelt(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [respelt(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


SAVED_AS = {
    "UTF-8 with a mark": lambda content: content.encode("utf-8-sig"),
    "UTF-16 LE": lambda content: codecs.BOM_UTF16_LE + content.encode("utf-16-le"),
    "UTF-16 BE": lambda content: codecs.BOM_UTF16_BE + content.encode("utf-16-be"),
    "UTF-16 LE with no mark": lambda content: content.encode("utf-16-le"),
    "UTF-16 BE with no mark": lambda content: content.encode("utf-16-be"),
    "UTF-32": lambda content: content.encode("utf-32"),
    "CRLF": lambda content: content.replace("\n", "\r\n").encode(),
    "CR": lambda content: content.replace("\n", "\r").encode(),
    "Notepad": lambda content: content.replace("\n", "\r\n").encode("utf-16"),
    "blank lines": lambda content: ("\n" + content.replace("\n", "\n\n \t\n")).encode(),
    "stray spaces": lambda content: (" " + content.replace("\n", " \t\n\u00a0 ")).encode(),
    "no last line end": lambda content: content.rstrip().encode(),
    "a code fence": lambda content: f"```jsonl\n{content}```\n".encode(),
    "comments": lambda content: ("# Friday\n" + content.replace("\n", " // Bo's {turn},\n")).encode(),
    "comments with #": lambda content: content.replace("\n", " # Bo's {turn}\n").encode(),
    "a list with comments": lambda content: ("# Friday\n[\n" + content.replace("\n", ", // then\n") + "]").encode(),
    "last commas": lambda content: content.replace("}\n", ",},\n").encode(),
    "one list": lambda content: json.dumps([*map(json.loads, content.splitlines())], indent=2).encode(),
    "jq": lambda content: "\n".join(json.dumps(json.loads(row), indent=2) for row in content.splitlines()).encode(),
    "a mark on every line": lambda content: content.replace("\n", "\n\ufeff").encode(),
}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("form", SAVED_AS)
def test_a_record_reads_the_same_however_it_was_saved(game, form):
    lines = record(game)[:40]
    read = reader.parse(SAVED_AS[form](text_of(lines)))
    assert [line for _number, line in read.lines] == lines
    assert read.notice is None


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("change", [str.upper, str.title, " {}  ".format], ids=["upper", "title", "spaces"])
def test_letter_case_and_spaces_in_words_do_not_matter(game, change):
    header, *lines = record(game)
    loose = {change(key): value for key, value in header.items()} | {change("game"): change(header["game"])}
    assert outcome(encode([loose, *respelt(lines, change)])) == outcome(encode(record(game)))


@pytest.mark.parametrize("game", GAMES)
def test_numbers_and_truth_values_in_quotes(game):
    quoted = [json.loads(json.dumps(line), parse_int=str, parse_float=str) for line in record(game)]
    assert outcome(encode(quoted).replace(b": true", b': "TRUE"')) == outcome(encode(record(game)))


def test_a_word_in_wide_letters_or_with_a_full_stop():
    assert outcome(encode([*record()[:4], {"do": "ｕｎｄｏ"}, {"do": "Undo."}])) == outcome(encode(record()[:2]))


def test_what_looks_like_a_comment_inside_a_name_stays():
    assert text.parse_json('{"name": "Bo // \\"#1\\" /* ,]", /* him */ }') == {"name": 'Bo // "#1" /* ,]'}


@pytest.mark.parametrize("tail", ["/* " * 10**6, '"' + '\\"' * 10**6], ids=["comments", "quotes"])
def test_what_is_opened_and_never_closed_is_refused(tail):
    with pytest.raises(Malformed, match="not valid JSON"):
        text.parse_json("[1, /* a */ " + tail)


def test_a_record_that_was_one_list_can_be_played_on(tmp_path):
    (path := tmp_path / "game.jsonl").write_text(json.dumps(record()[:3], indent=2) + "\n")
    opened = OpenRecord.resume(path)
    opened.play(record()[3])
    opened.close()
    assert outcome(path.read_bytes()) == outcome(encode(record()[:4]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("escaped", [False, True])
@pytest.mark.parametrize("padding", [b"", b"\0" * 64], ids=["cut", "zeros"])
def test_a_last_line_torn_at_any_byte_is_dropped_with_a_notice(encoding, escaped, padding):
    lines = record()[:3]
    last = {"do": "x", "who": 'Zoë "李" 😀\\', "fell": {"ruby": -1.5e-30}, "all": [True, False, None]}
    before = text_of(lines).encode(encoding)
    whole = (text_of(lines) + json.dumps(last, ensure_ascii=escaped)).encode(encoding)
    # In UTF-16 a zero supplies the closing brace's second half.
    for size in range(len(before) + 1, len(whole) - (encoding == "utf-16" and bool(padding))):
        read = reader.parse(whole[:size] + padding)
        assert ([line for _number, line in read.lines], read.torn) == (lines, 4), size
        assert "half written" in str(read.notice)


@pytest.mark.parametrize("tail", [b"\0" * 30, b'\0\0\0\0"Bo"}\n', b'{"do": "open", "fell": {"ruby": 1}\n\n'])
def test_other_remains_of_an_interrupted_write(tail):
    read = reader.parse(encode(record()[:3]) + tail)
    assert (len(read.lines), read.torn) == (3, 4)


@pytest.mark.parametrize(
    "tail", ['{"do": "end",,}', "{'do': 'end'}\n", "{oops\n", "the end", "[1, 2]", '{"do": "end"}}']
)
def test_a_slip_in_the_last_line_is_refused_rather_than_dropped(tail):
    with pytest.raises(Malformed) as refusal:
        reader.parse(encode(record()[:3]) + tail.encode())
    assert refusal.value.line == 4


def test_a_torn_line_in_the_middle_is_refused_with_its_number_in_the_file():
    rows = text_of(record()[:6]).splitlines()
    rows[2:3] = ["", "", rows[2][:20]]
    with pytest.raises(Malformed, match="not valid JSON") as refusal:
        reader.parse("\n".join(rows).encode())
    assert refusal.value.line == 5


def test_an_illegal_line_is_refused_with_its_number_in_the_file():
    header, first, *_rest = record()
    with pytest.raises(Illegal) as refusal:
        outcome(b"\n" + encode([header, first, first]))
    assert refusal.value.line == 4


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \r\n\n", "empty"),
        (b"\0" * 100, "empty"),
        (b'{"format": 1, "ga', "not valid JSON"),
        (b'{"game": "fuga"}', "“format” is missing"),
        (b'{"format": 1}', "“game” is missing"),
        (b'{"format": 1, "game": "chess"}', "chess"),
        (b'{"format": 2, "game": "chess"}\nlines of another kind\nentirely', "newer than this app"),
        (b'{"format": 1, "format": 1}', "twice"),
        (b'{"format": 1, "Format": 1}', "twice"),
        (b'{"format": NaN}', "not a number"),
        (b'{"format": 1, "x": 1e999}', "too long"),
        (b'{"format": ' + b"9" * 5000 + b"}", "too long"),
        ('{"format": 1, "players": ["Zoë", "Bo"]}'.encode("cp1252"), "Save the file as UTF-8"),
        (b"\x89PNG\r\n\x1a\n", "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_record_is_refused_with_the_cause(data, cause):
    with pytest.raises(Malformed, match=cause):
        outcome(data)


def test_nesting_is_taken_up_to_the_limit():
    def nested(depth):
        return "[" * depth + "[], 1" + "]" * depth

    assert text.parse_json(nested(text.MAX_DEPTH - 1))
    with pytest.raises(Malformed, match="nested too deeply"):
        text.parse_json(nested(text.MAX_DEPTH))


@pytest.mark.parametrize("filler", [b"not even JSON\n" * MAX_LINES, b"\n" * 5 * MAX_LINES], ids=["lines", "blanks"])
def test_too_many_lines_are_refused_before_any_is_read(filler):
    with pytest.raises(Malformed, match=f"the limit is {MAX_LINES} lines"):
        reader.parse(encode(record()[:1]) + filler)


def test_files_that_cannot_be_read(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(text.MAX_BYTES + 1)
    long = "cannot|no such file"  # as Unix and Windows see it
    for name, cause in {"huge": "limit is 32 MB", "gone": "no such file", ".": "folder", "x" * 300: long}.items():
        with pytest.raises(Malformed, match=cause):
            reader.read(tmp_path / name)


NOTE = '{{"do": "note", "notes": {{"a": {}}}}}\n'


@pytest.mark.parametrize(
    ("row", "count"),
    [(NOTE.format("[" + "{}," * 100 + "{}]"), 90_000), (NOTE.format('"😀' + "xy " * 9_000_000 + '"'), 1)],
    ids=["many values", "one text"],
)
def test_a_huge_record_is_refused_before_it_fills_the_memory(row, count):
    data = encode(record()[:1]) + row.encode() * count
    tracemalloc.start()
    try:
        with pytest.raises(Malformed, match="the limit is"):
            reader.parse(data)
        assert tracemalloc.get_traced_memory()[1] < 10 * len(data)
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("game", ["thieves", "fuga"])
def test_misspelt_options_are_refused_and_not_played_with_the_defaults(game):
    first = {"optons" if key == "options" else key: value for key, value in record(game)[0].items()}
    with pytest.raises(Malformed, match=r"optons.*options"):
        outcome(encode([first]))
