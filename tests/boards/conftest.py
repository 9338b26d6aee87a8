from contextlib import ExitStack, closing

import pytest

from motorig_hil.dynamometer import Dynamometer


@pytest.fixture
def opened():
    """Closes what it is given when the test ends."""
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture
def dynamometer(opened):
    return lambda *arguments, **settings: opened(Dynamometer(*arguments, **settings))


@pytest.fixture(params=["sim", "micropython"])
def kind(request):
    return request.param
