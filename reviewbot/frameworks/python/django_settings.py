"""Django's settings: `django.conf.settings` is the project's settings modules, in front of Django's defaults."""

import re
from posixpath import basename, dirname
from typing import ClassVar

from tree_sitter import Node

from reviewbot.facts import Flag, ModuleRef, Mount, Site
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.languages.framework import Framework
from reviewbot.languages.language import PRELUDE, Files, Module, Origin
from reviewbot.languages.python.modules import is_test_file
from reviewbot.languages.python.state import State
from reviewbot.languages.template_keys import TEMPLATES

_MODULE = "_django_settings"
_DECLARES_APPS = re.compile(r"^INSTALLED_APPS\b", re.MULTILINE)
_DEFAULTS = """
    ABSOLUTE_URL_OVERRIDES ADMINS ALLOWED_HOSTS APPEND_SLASH AUTHENTICATION_BACKENDS AUTH_PASSWORD_VALIDATORS
    AUTH_USER_MODEL CACHES CACHE_MIDDLEWARE_ALIAS CACHE_MIDDLEWARE_KEY_PREFIX CACHE_MIDDLEWARE_SECONDS
    CSRF_COOKIE_AGE CSRF_COOKIE_DOMAIN CSRF_COOKIE_HTTPONLY CSRF_COOKIE_NAME CSRF_COOKIE_PATH
    CSRF_COOKIE_SAMESITE CSRF_COOKIE_SECURE CSRF_FAILURE_VIEW CSRF_HEADER_NAME CSRF_TRUSTED_ORIGINS
    CSRF_USE_SESSIONS DATABASES DATABASE_ROUTERS DATA_UPLOAD_MAX_MEMORY_SIZE DATA_UPLOAD_MAX_NUMBER_FIELDS
    DATA_UPLOAD_MAX_NUMBER_FILES DATETIME_FORMAT DATETIME_INPUT_FORMATS DATE_FORMAT DATE_INPUT_FORMATS DEBUG
    DEBUG_PROPAGATE_EXCEPTIONS DECIMAL_SEPARATOR DEFAULT_AUTO_FIELD DEFAULT_CHARSET DEFAULT_EXCEPTION_REPORTER
    DEFAULT_EXCEPTION_REPORTER_FILTER DEFAULT_FROM_EMAIL DEFAULT_INDEX_TABLESPACE DEFAULT_TABLESPACE
    DISALLOWED_USER_AGENTS EMAIL_BACKEND EMAIL_HOST EMAIL_HOST_PASSWORD EMAIL_HOST_USER EMAIL_PORT
    EMAIL_SSL_CERTFILE EMAIL_SSL_KEYFILE EMAIL_SUBJECT_PREFIX EMAIL_TIMEOUT EMAIL_USE_LOCALTIME EMAIL_USE_SSL
    EMAIL_USE_TLS FILE_UPLOAD_DIRECTORY_PERMISSIONS FILE_UPLOAD_HANDLERS FILE_UPLOAD_MAX_MEMORY_SIZE
    FILE_UPLOAD_PERMISSIONS FILE_UPLOAD_TEMP_DIR FIRST_DAY_OF_WEEK FIXTURE_DIRS FORCE_SCRIPT_NAME
    FORMAT_MODULE_PATH FORMS_URLFIELD_ASSUME_HTTPS FORM_RENDERER IGNORABLE_404_URLS INSTALLED_APPS INTERNAL_IPS
    LANGUAGES LANGUAGES_BIDI LANGUAGE_CODE LANGUAGE_COOKIE_AGE LANGUAGE_COOKIE_DOMAIN LANGUAGE_COOKIE_HTTPONLY
    LANGUAGE_COOKIE_NAME LANGUAGE_COOKIE_PATH LANGUAGE_COOKIE_SAMESITE LANGUAGE_COOKIE_SECURE LOCALE_PATHS
    LOGGING LOGGING_CONFIG LOGIN_REDIRECT_URL LOGIN_URL LOGOUT_REDIRECT_URL MANAGERS MEDIA_ROOT MEDIA_URL
    MESSAGE_STORAGE MIDDLEWARE MIGRATION_MODULES MONTH_DAY_FORMAT NUMBER_GROUPING PASSWORD_HASHERS
    PASSWORD_RESET_TIMEOUT PREPEND_WWW SECRET_KEY SECRET_KEY_FALLBACKS SECURE_CONTENT_TYPE_NOSNIFF
    SECURE_CROSS_ORIGIN_OPENER_POLICY SECURE_HSTS_INCLUDE_SUBDOMAINS SECURE_HSTS_PRELOAD SECURE_HSTS_SECONDS
    SECURE_PROXY_SSL_HEADER SECURE_REDIRECT_EXEMPT SECURE_REFERRER_POLICY SECURE_SSL_HOST SECURE_SSL_REDIRECT
    SERVER_EMAIL SESSION_CACHE_ALIAS SESSION_COOKIE_AGE SESSION_COOKIE_DOMAIN SESSION_COOKIE_HTTPONLY
    SESSION_COOKIE_NAME SESSION_COOKIE_PATH SESSION_COOKIE_SAMESITE SESSION_COOKIE_SECURE SESSION_ENGINE
    SESSION_EXPIRE_AT_BROWSER_CLOSE SESSION_FILE_PATH SESSION_SAVE_EVERY_REQUEST SESSION_SERIALIZER
    SHORT_DATETIME_FORMAT SHORT_DATE_FORMAT SIGNED_COOKIE_LEGACY_SALT_FALLBACK SIGNING_BACKEND
    SILENCED_SYSTEM_CHECKS STATICFILES_DIRS STATICFILES_FINDERS STATIC_ROOT STATIC_URL STORAGES TEMPLATES
    TEST_NON_SERIALIZED_APPS TEST_RUNNER THOUSAND_SEPARATOR TIME_FORMAT TIME_INPUT_FORMATS TIME_ZONE USE_I18N
    USE_THOUSAND_SEPARATOR USE_TZ USE_X_FORWARDED_HOST USE_X_FORWARDED_PORT WSGI_APPLICATION X_FRAME_OPTIONS
    YEAR_MONTH_FORMAT
""".split()  # noqa: SIM905


class DjangoSettings(Framework[State]):
    triggers = (b"INSTALLED_APPS", b"split_settings")
    stubs: ClassVar = {
        "django.conf.pyi": f"import {_MODULE} as settings\n",
        "_django_defaults.pyi": "".join(f"{name} = ...\n" for name in _DEFAULTS),
    }

    @staticmethod
    def module(files: Files, name: str) -> Module | None:
        """Return the files that list the apps, and the other settings files beside them. A deployment may add more."""
        if name != _MODULE:
            return None
        holders = [path for path in files.containing("INSTALLED_APPS") if path.endswith(".py")]
        main = [path for path in holders if not is_test_file(path) and _DECLARES_APPS.search(files.read(path) or "")]
        folders = {dirname(path) for path in main}
        beside = [
            path
            for path in files.sources
            if dirname(path) in folders and path.endswith(".py") and "test" not in basename(path)
            if "settings" in basename(path) or "settings" in basename(dirname(path))
        ]
        return Module("settings", Origin.PRELUDE, (*sorted({*main, *beside}), f"{PRELUDE}python/_django_defaults.pyi"))

    def call(self, node: Node, name: str, site: Site) -> None:
        """Open a module that runs other files in its own namespace."""
        if name == "include" and syntax.callee_origin(self.builder, node).startswith("split_settings."):
            self.builder.definitions[0].flags |= Flag.OPEN

    def finish(self) -> None:
        """Record that each installed app may bring templates, in a folder named after it."""
        state = self.builder
        for name, value in syntax.assignments(state, state.root):
            for app, _ in syntax.strings(state, value) if name.endswith("_APPS") else ():
                steps = app.partition(".apps.")[0].split(".")
                folders = {*steps, "".join(steps)}
                for folder in sorted(folders):
                    state.mount(Mount(TEMPLATES, f"{folder}/", state.add(ModuleRef(steps[0]))))
