"""What pytest and mock connect by name."""

from tests.support.calls import check_calls


def test_a_parameter_means_the_nearest_fixture():
    check_calls(
        """
        #- conftest.py
        import pytest
        pytest_plugins = ["support.plugin"]
        @pytest.fixture
        def app(): ...
        @pytest.fixture(name="db")
        def make_db(): ...
        def helper(): ...
        #- support/plugin.py
        from pytest import fixture
        @fixture(scope="module")
        def clock(): ...
        #- support/shared.py
        import pytest
        @pytest.fixture
        def mailer(): ...
        #- web/conftest.py
        import pytest
        @pytest.fixture
        def app(app): ...                   # -> conftest.py::app
        #- web/test_pages.py
        import pytest
        from support.shared import mailer
        def test_near(app): ...             # -> web/conftest.py::app
        def test_named(db): ...             # -> conftest.py::make_db
        def test_plugin(clock): ...         # -> support/plugin.py::clock
        def test_imported(mailer): ...      # -> support/shared.py::mailer
        def test_no_fixture(helper): ...    # -> nothing
        def not_a_test(app): ...            # -> nothing
        @pytest.mark.usefixtures("db")      # -> conftest.py::make_db
        def test_marked(): ...
        class Shared:
            @pytest.fixture
            def own(self): ...
            def test_own(self, own): ...    # -> web/test_pages.py::Shared.own
        class TestInherited(Shared):
            def test_it(self, own): ...     # -> web/test_pages.py::Shared.own
            def test_outer(self, app): ...  # -> web/conftest.py::app
        """,
        "REFERENCES",
    )


def test_parameters_that_something_else_fills_are_no_fixtures():
    check_calls(
        """
        #- conftest.py
        import pytest
        @pytest.fixture
        def app(): ...
        #- test_a.py
        from unittest import mock
        import pytest
        @pytest.mark.parametrize("size, app", [(1, 2)])
        def test_given(size, app): ...      # -> nothing
        @pytest.mark.parametrize("app", [1], indirect=True)
        def test_indirect(app): ...         # -> conftest.py::app
        @mock.patch("os.getcwd")
        def test_mocked(app): ...           # -> nothing
        def test_default(app=None): ...     # -> nothing
        """,
        "REFERENCES",
    )


def test_a_fixture_gives_its_value_to_the_parameter():
    check_calls("""
        #- shop.py
        class Cart:
            def add(self): ...
        class Wishes:
            def add(self): ...
        #- conftest.py
        from collections.abc import Iterator
        import pytest, shop
        @pytest.fixture
        def cart():
            yield shop.Cart()
        @pytest.fixture
        async def wishes(source) -> Iterator[shop.Wishes]:
            yield source
        @pytest.fixture
        def full(cart):
            return cart
        #- test_a.py
        def test_it(full, wishes, tmp_path):
            full.add()          # -> shop.py::Cart.add
            wishes.add()        # -> shop.py::Wishes.add
            tmp_path.add()      # -> nothing
    """)


def test_patch_strings_refer_to_their_targets():
    check_calls(
        """
        #- pay/__init__.py
        #- pay/core.py
        def charge(): ...
        class Gateway:
            def send(self): ...
        #- pay/job.py
        from .core import charge
        #- test_a.py
        from unittest.mock import patch
        def test_it(monkeypatch, mocker, client):
            from pay import core
            gateway = core.Gateway()
            patch("pay.job.charge")                     # -> pay/core.py::charge
            mocker.patch("pay.core.Gateway.send")       # -> pay/core.py::Gateway.send
            patch.object(gateway, "send")               # -> pay/core.py::Gateway.send
            monkeypatch.setattr(core, "charge", None)   # -> pay/core.py::charge
            monkeypatch.setattr("pay.core.charge", 1)   # -> pay/core.py::charge
            client.patch("pay.core.charge")             # -> nothing
        """,
        "REFERENCES",
    )
