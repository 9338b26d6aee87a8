"""Fixed-point maths against Python's exact integers and fractions."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from motorig._core import ffi, lib

from motorig.boards.fixed import ONE, from_coef, to_coef

pytestmark = pytest.mark.native
TOP = 2**31 - 1
words = st.integers(-TOP - 1, TOP)


def exact(coefficient):
    return Fraction(coefficient >> 8, 2 ** min(coefficient & 0xFF, 62))


@given(words, words)
def test_products_round_to_nearest(a, b):
    assert abs(lib.mr_multiply(a, b) - Fraction(a * b, ONE)) <= Fraction(1, 2)
    assert abs(lib.mr_scale(a, b) - a * exact(b)) <= Fraction(1, 2)


@given(st.integers(-(2**63), 2**63 - 1))
def test_narrowing_saturates_and_counts(value):
    count = ffi.new("int32_t *")
    assert lib.mr_narrow(value, count) == max(-TOP, min(TOP, value))
    assert count[0] == (abs(value) > TOP)


@given(st.integers(-TOP * ONE, TOP * ONE), words, words)
def test_an_integrator_adds_exactly_or_saturates(start, rate, coefficient):
    integrator, count = ffi.new("mr_wide *", start), ffi.new("int32_t *")
    lib.mr_integrate(integrator, rate, coefficient, count)
    assert abs(integrator[0] - max(-TOP * ONE, min(TOP * ONE, start + rate * exact(coefficient) * ONE))) <= 0.5


def test_an_integrator_keeps_increments_below_one_step():
    integrator, count = ffi.new("mr_wide *"), ffi.new("int32_t *")
    for _ in range(10_000):
        value = lib.mr_integrate(integrator, 100, to_coef(0.001), count)
    assert value == 1000


@given(st.floats(1e-9, 4e6), st.sampled_from([1, -1]))
def test_a_coefficient_keeps_six_digits_over_its_range(size, sign):
    assert from_coef(to_coef(sign * size)) == pytest.approx(sign * size, rel=3e-7, abs=0)


@given(st.integers(0, 2**30 - 1), st.integers(-(2**29), 2**29 - 1))
def test_elapsed_time_is_right_across_the_wrap(then, elapsed):
    assert lib.mr_elapsed_us((then + elapsed) % 2**30, then) == elapsed


@given(words, words)
def test_division_rounds_down(dividend, divisor):
    assert lib.mr_divide(dividend, divisor) == (dividend // divisor if min(dividend, divisor) > 0 else 0)


@given(st.floats(1e-6, 1e3), st.floats(0, 1.99))
def test_a_coefficient_can_be_rescaled(value, factor):
    rescaled = lib.mr_rescale(to_coef(value), round(factor * ONE))
    assert from_coef(rescaled) == pytest.approx(value * factor, abs=value * 2e-4)
