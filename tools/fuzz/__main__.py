"""python -m tools.fuzz TARGET [SECONDS]: needs `pip install atheris`.

It runs for so much processor time, and keeps one input for each place at which something other than a refusal was
raised. Make such an input a test of the parser that it broke.
"""

import hashlib
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path
from random import Random

import atheris

from tools.fuzz.mutation import mutated

OUT = Path("build/fuzz")


def main(name: str, seconds: str = "180") -> None:
    # The games load their parts by name and late, so the hook stays for good.
    atheris.instrument_imports(include=["companion", "vision"]).__enter__()
    from companion.records.disk import HOME_VARIABLE
    from tools.fuzz import targets

    scratch = tempfile.TemporaryDirectory()
    os.environ[HOME_VARIABLE] = str(Path(scratch.name, "home"))
    target, corpus = targets.TARGETS[name], OUT / name
    corpus.mkdir(parents=True, exist_ok=True)
    taken = list(target.seeds())
    for number, seed in enumerate(taken):
        if not targets.is_taken(name, seed):
            sys.exit(f"Seed {number} is refused, so it would lead nowhere.")
        (corpus / f"seed-{number}").write_bytes(seed)
    end, found, counts = time.process_time() + float(seconds), set(), [0, 0]

    def one(data: bytes) -> None:
        try:
            counts[good := targets.is_taken(name, data)] += 1
            taken.extend([data] * good)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (place := (type(error), frame.filename, frame.lineno)) not in found:
                found.add(place)
                (path := OUT / f"{name}-{hashlib.sha1(data).hexdigest()[:8]}").write_bytes(data)
                told = "".join(traceback.format_exception(error, limit=-4)).encode(errors="replace").decode()
                print(f"{path}:\n{told}", flush=True)
        if time.process_time() > end:
            print(f"{name}: {counts[True]} taken, {counts[False]} refused, {len(found)} faults", flush=True)
            scratch.cleanup()
            os._exit(bool(found))

    def mutate(data: bytes, most: int, seed: int) -> bytes:
        random = Random(seed)
        if random.random() < 0.7:  # most of the corpus is refused early, and what grows from it never gets further
            data = random.choice(taken)
        return (mutated(data, random) if random.random() < 0.8 else None) or atheris.Mutate(data, most)

    options = [sys.argv[0], str(corpus), "-max_len=20000", "-timeout=120", f"-artifact_prefix={OUT}/{name}-"]
    atheris.Setup(options, one, custom_mutator=lambda data, most, seed: mutate(data, most, seed)[:most])
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
