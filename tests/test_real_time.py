import os

from motorig.real_time import real_time


def scheduling():
    return os.sched_getscheduler(0) & ~os.SCHED_RESET_ON_FORK, os.sched_getaffinity(0)


def test_it_is_taken_and_given_back_or_else_explained(monkeypatch):
    monkeypatch.delenv("MOTORIG_REAL_TIME")
    before = scheduling()
    with real_time() as refusal:
        assert scheduling() == (before if refusal else (os.SCHED_FIFO, {max(before[1])}))
    assert scheduling() == before


def test_a_refusal_says_how_to_allow_it(monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.delenv("MOTORIG_REAL_TIME")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    monkeypatch.setattr(os, "sched_setscheduler", refuse)
    with real_time() as refusal:
        assert "limits.conf" in refusal
