"""A large report takes a small multiple of the memory of its loadings."""

import json
import tracemalloc
from contextlib import redirect_stdout

import numpy as np
import pytest

import fisym
from fisym.present.layout.console import print_json

LOADINGS = np.random.default_rng(0).uniform(-0.3, 0.4, (20_000, 5))


def peak(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.long
def test_the_json_is_never_held_whole(tmp_path):
    report = fisym.report(LOADINGS, orthogonal=True)
    expected = report.to_json()
    with open(tmp_path / "out.json", "w") as stream, redirect_stdout(stream):
        assert peak(lambda: print_json(report.to_lazy_json())) < 5 * LOADINGS.nbytes
    assert json.loads((tmp_path / "out.json").read_text()) == expected


@pytest.mark.long
def test_reading_keeps_no_object_for_each_number(tmp_path, monkeypatch):
    # A buffer as large as the limit is reserved, though never touched.
    monkeypatch.setattr("fisym.factor.reading.sources.MOST_BYTES", 2 * 10**6)
    wide = np.random.default_rng(0).uniform(-0.1, 0.1, (4000, 50))
    np.savetxt(tmp_path / "loadings.csv", wide, fmt="%.3f", delimiter=",")
    read = fisym.read_model
    assert peak(lambda: read(tmp_path / "loadings.csv", orthogonal=True)) < 8 * wide.nbytes
