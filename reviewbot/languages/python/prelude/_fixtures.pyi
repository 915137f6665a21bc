# The fixtures of pytest and its common plugins. A project may override one, and later stop doing so.
from _plugins import (
    admin_client, admin_user, aiohttp_client, aiohttp_server, anyio_backend, base_url, benchmark, browser, cache, capfd,
    capfdbinary, caplog, capsys, capsysbinary, capteesys, celery_app, celery_config, class_mocker, db,
    django_db_blocker, django_db_setup, django_user_model, doctest_namespace, event_loop, event_loop_policy, faker,
    freezer, fs, httpbin, httpserver, httpx_mock, live_server, loop, mailoutbox, mocker, module_mocker, monkeypatch,
    page, pytestconfig, pytester, qapp, qtbot, record_property, recwarn, request, requests_mock, rf, session_mocker,
    settings, snapshot, subtests, testdir, tmp_path, tmp_path_factory, tmpdir, tmpdir_factory, transactional_db,
    unused_tcp_port, vcr_config, worker_id,
)
