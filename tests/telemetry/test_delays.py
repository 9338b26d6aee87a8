import numpy as np

from motorig.telemetry.delays import on_host_clock


def test_a_drifting_board_clock_is_put_on_the_hosts_within_50_microseconds():
    taken = np.arange(20_000) / 1000
    board = 123.4 + taken * (1 + 100e-6)
    arrivals = taken + 0.4e-3 + np.random.default_rng(0).exponential(0.3e-3, len(taken))
    assert np.abs(on_host_clock(board, arrivals, 0.4e-3) - taken)[:-250].max() < 50e-6
