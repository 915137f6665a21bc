"""Old names and mentions that call for no comment."""

import pytest

from tests.support.repos import run_reviewbot
from tests.support.shown import copies, local_report, shown


def test_a_variable_that_most_pages_of_a_layout_lack_is_not_missed(repo):
    view = "from flask import render_template\ndef show():\n    return render_template('page0.html', %s=1)\n"
    pages = copies("templates/page{}.html", '{% extends "layout.html" %}\n')
    base = {"views.py": view % "query", "templates/layout.html": "{{ query }}\n"} | pages
    assert shown(repo, base, {"views.py": view % "search"}) == []
    alone = dict.fromkeys(["templates/page1.html", "templates/page2.html"], "")
    assert shown(repo, base | alone, {"views.py": view % "search"}) == ["templates/layout.html"]


def test_a_link_to_another_projects_page_is_not_stale(repo):
    page = "See [TokenChecker](https://example.com/checker).\n\nCall `TokenChecker`.\n"
    repo.commit({"a.py": "class TokenChecker: ...\n", "README.md": page})
    repo.write({"a.py": "\n"})
    report = local_report(repo)
    assert [mention["line"] for mention in report["mentions"] if mention["stale"]] == [3]


@pytest.mark.parametrize(("key", "expected"), [("active_tag", []), ("other_tag", ["templates/list.html"])])
def test_a_variable_that_a_helper_now_gathers_is_still_passed(repo, key, expected):
    view = "from flask import render_template\nfrom rows import row\n"
    view += 'def page():\n    return render_template("list.html", %s)\n'
    base = {
        "view.py": view % "active_tag=1",
        "rows.py": "def row(): ...\n",
        "templates/list.html": "{{ active_tag }}\n",
    }
    head = {"view.py": view % "**row()", "rows.py": f"def row():\n    return dict(size=2, {key}=1)\n"}
    assert shown(repo, base, head) == expected


@pytest.mark.parametrize(("head", "expected"), [({}, []), ({"ci/tox_suite.ini": "[tox]\n"}, [".dockerignore"])])
def test_an_ignored_file_matters_only_if_it_moved(repo, head, expected):
    repo.commit({"old/tox_suite.ini": "[tox]\n", "old/kept.ini": "", ".dockerignore": "old/tox_suite.ini\n"})
    repo.branch("topic")
    repo.commit({"old/tox_suite.ini": None} | head)
    report = local_report(repo)
    assert [finding["path"] for finding in report["findings"] if finding["inline"]] == expected


def test_a_products_name_in_prose_is_no_field(repo):
    options = "package p\n\ntype Options struct {\n\tPort int\n%s}\n"
    repo.commit({"a.go": options % "\tSQLite bool\n", "README.md": "We use SQLite here.\n\nSet `SQLite` to do so.\n"})
    repo.write({"a.go": options % ""})
    report = local_report(repo)
    assert [mention["line"] for mention in report["mentions"] if mention["stale"]] == [3]


@pytest.mark.parametrize(("folder", "is_shown"), [("testdata/reset", False), ("share", True)])
def test_a_deleted_sample_is_not_the_file_that_the_product_names(repo, folder, is_shown):
    base = {f"{folder}/zoo_leases.json": "{}\n", "db.go": 'package p\n\nconst data = "zoo_leases.json"\n'}
    assert shown(repo, base, {f"{folder}/zoo_leases.json": None}) == ["db.go"] * is_shown


def test_code_that_is_commented_out_describes_nothing(repo):
    repo.commit({"a.ts": "export function pollUpload() {}\n", "b.ts": "// pollUpload(\n\n// pollUpload waits.\n"})
    repo.write({"a.ts": "export {};\n"})
    report = local_report(repo)
    assert [mention["line"] for mention in report["mentions"] if mention["stale"]] == [3]


@pytest.mark.parametrize(("left", "is_shown"), [(None, False), ("check(kind='draft')\n", True)])
def test_deleted_files_make_no_sweep(repo, left, is_shown):
    uses = copies("use{}.py", "check(kind='entered-in-error')\n")
    base = uses | {"b.py": "send(kind='entered-in-error')\n"}
    assert shown(repo, base, dict.fromkeys(uses, left)) == ["b.py"] * is_shown


@pytest.mark.parametrize(("left", "is_shown"), [("# run: push $ZOO_REPO\n", False), ("run: ls\n", True)])
def test_a_read_that_is_commented_out_is_meant_to_come_back(repo, left, is_shown):
    base = {"job.yml": "run: push $ZOO_REPO\n", ".env": "ZOO_REPO=a\n"}
    assert shown(repo, base, {"job.yml": left}) == [".env"] * is_shown


@pytest.mark.parametrize(("use", "is_shown"), [("topic_list", False), ("topic_list(all)", True)])
def test_a_templates_variable_is_not_the_macro_of_its_name(repo, use, is_shown):
    base = {"a.html": "<p>\n{% macro topic_list(topics) %}{% endmacro %}\n", "b.html": f"{{{{ {use} }}}}\n"}
    assert shown(repo, base, {"a.html": "<p>\n"}) == ["b.html"] * is_shown


def test_a_renamed_file_may_keep_its_old_name_as_a_title(repo):
    text = "# A basic zoo-bot.yml\nversion: 2\nupdates: weekly\n"
    repo.commit({"zoo-bot.yml": text, "ci.sh": "# See zoo-bot.yml\n"})
    repo.write({"zoo-bot.yml": None, "zoo-bot.off.yml": text})
    report = local_report(repo)
    assert [mention["path"] for mention in report["mentions"] if mention["stale"]] == ["ci.sh"]


@pytest.mark.parametrize(("holder", "is_shown"), [("app.config", False), ("row", True)])
def test_an_optional_setting_needs_no_writer(repo, holder, is_shown):
    base = {"a.py": f'size = 1\n{holder}["NO_LOGIN"] = True\n', "b.py": f'print({holder}.get("NO_LOGIN"))\n'}
    assert shown(repo, base, {"a.py": "size = 1\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("key", "is_shown"), [("exclude", False), ("include", True)])
def test_a_tool_may_still_leave_out_a_deleted_file(repo, key, is_shown):
    base = {"zoo_setup.py": "size = 1\n", "setup.cfg": f"[flake8]\n{key} = .git,zoo_setup.py\n"}
    assert shown(repo, base, {"zoo_setup.py": None}) == ["setup.cfg"] * is_shown


@pytest.mark.parametrize(
    ("name", "path", "text", "is_stale"),
    [
        ("sync_all", "docs/usage.md", "Call `sync_all`.", True),
        ("sync_all", "docs/changes_1.x.md", "Call `sync_all`.", False),
        ("sync_all", "b.py", "# As `jobs.sync_all` does.", True),
        ("sync_all", "b.py", "# As `os.sync_all` does.", False),
        ("send_digest", "docs/usage.md", "Run `send_digest`.", False),
        ("ZOO_LIMIT", "docs/usage.md", "Set `ZOO_LIMIT`.", False),
    ],
)
def test_a_mention_of_a_namesake_or_of_the_past_is_not_stale(repo, name, path, text, is_stale):
    rest = 'size = getattr(settings, "ZOO_LIMIT", 1)\n'
    repo.commit({"jobs/send_digest.py": f"{rest}def {name}(): ...\n", path: f"{text}\n"})
    repo.write({"jobs/send_digest.py": rest})
    report = local_report(repo)
    assert [mention["path"] for mention in report["mentions"] if mention["stale"]] == [path] * is_stale


@pytest.mark.parametrize(("name", "is_shown"), [("zoo_quota", False), ("zoo_limit", True)])
def test_a_forms_field_may_be_wrapped_over_lines(repo, name, is_shown):
    base = {"a.html": '<input type="text" name="zoo_quota">\n', "b.py": 'print(request.POST["zoo_quota"])\n'}
    assert shown(repo, base, {"a.html": f'<input type="text"\n       name="{name}">\n'}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("new", "is_shown"), [("PDF_CACHE_FOR_MAIL", False), ("SHOP_PDF_CACHE", True)])
def test_a_setting_for_a_special_case_replaces_nothing(repo, new, is_shown):
    base = dict.fromkeys(["a.py", "b.py"], "print(settings.PDF_CACHE)\n")
    assert shown(repo, base, {"a.py": f"print(settings.{new})\n"}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("path", "is_shown"), [("changes/9342.removal", False), ("changes/hooks.cfg", True)])
def test_a_fragment_of_a_changelog_may_name_what_is_removed(repo, path, is_shown):
    base = {"zoo/__init__.py": "", "zoo/types.py": "size = 1\nclass UuidType: ...\n", path: "zoo.types.UuidType\n"}
    assert shown(repo, base, {"zoo/types.py": "size = 1\n"}) == [path] * is_shown


@pytest.mark.parametrize(
    ("use", "is_shown"),
    [('open(str(out / "%s"), "w")', False), ('(out / "%s").write_text("")', False), ('open(out / "%s")', True)],
)
def test_code_may_write_a_file_that_is_deleted(repo, use, is_shown):
    base = {"zoo_flags.js": "flags = 1;\n", "b.py": use % "zoo_flags.js" + "\n"}
    assert shown(repo, base, {"zoo_flags.js": None}) == ["b.py"] * is_shown


@pytest.mark.parametrize(("named", "is_shown"), [("tools/install.ps1", False), ("tools/schema.sh", True)])
def test_a_folder_that_is_gone_may_still_be_where_a_build_writes(repo, named, is_shown):
    base = {"tools/schema.sh": "ls\n", "release.yml": f"run: pack {named}\n"}
    assert shown(repo, base, {"tools/schema.sh": None}) == ["release.yml"] * is_shown


@pytest.mark.parametrize(("folder", "is_shown"), [("public", False), ("old", True)])
def test_an_address_is_the_same_once_its_file_is_in_the_served_folder(repo, folder, is_shown):
    base = {"web/img/zoo-icon.svg": "<svg/>\n", "web/worker.js": 'notify({ icon: "img/zoo-icon.svg" });\n'}
    head = {"web/img/zoo-icon.svg": None, f"web/{folder}/img/zoo-icon.svg": "<svg/>\n"}
    assert shown(repo, base, head) == ["web/worker.js"] * is_shown


@pytest.mark.parametrize(("value", "is_shown"), [('data["total_posts"] > 5', False), ("5", True)])
def test_a_key_that_is_only_copied_comes_from_elsewhere(repo, value, is_shown):
    base = {"a.py": f'checks = {{\n    "total_posts": {value},\n}}\n', "b.py": 'print(user["total_posts"])\n'}
    assert shown(repo, base, {"a.py": "checks = {\n}\n"}) == ["b.py"] * is_shown


def test_untyped_code_keeps_the_fields_of_an_interface_that_is_deleted(repo):
    base = {"visit.ts": "export interface Visit { br_chrome: number }\n", "b.js": "// Visit\nsum(visit.br_chrome);\n"}
    assert shown(repo, base, {"visit.ts": None}) == []


@pytest.mark.parametrize(("last", "is_shown"), [("git rm sql/branch.sql", False), ("ls", True)])
def test_a_file_that_scripts_look_for_and_remove_may_come_and_go(repo, last, is_shown):
    script = f"if [ -e sql/branch.sql ]; then\n  echo sql/branch.sql\n  {last}\nfi\n"
    base = {"sql/branch.sql": "-- a\n", "sql/schema.sql": "-- b\n", "release.sh": script}
    assert shown(repo, base, {"sql/branch.sql": None}) == ["release.sh"] * is_shown


def test_a_row_names_what_it_is_about_once(repo):
    script = 'const a = $(".js-known-person");\nconst b = $(".js-other-person");\n'
    repo.commit(
        {"templates/a.html": '<p class="js-known-person"></p>\n<p class="js-other-person"></p>\n', "a.js": script}
    )
    repo.commit({"templates/a.html": "<p></p>\n"})

    text = run_reviewbot("replay", "--repo", repo.path, "--base", "HEAD", "--last", "1", "--format", "markdown").stdout
    (row,) = [line for line in text.splitlines() if "a.js:2" in line]
    assert row.count("`.js-other-person`") == 1


@pytest.mark.parametrize(("owner", "is_shown"), [("request.headers", False), ("config", True)])
def test_a_header_is_no_config_key(repo, owner, is_shown):
    base = {"a.py": f'size = {owner}.get("Content-Length")\n', "site.yml": "Content-Length: 3\n"}
    assert shown(repo, base, {"a.py": "size = 1\n"}) == ["site.yml"] * is_shown


@pytest.mark.parametrize(("path", "is_shown"), [("unittests/scans/report.json", False), ("deploy/files.json", True)])
def test_a_report_among_the_tests_keeps_its_paths(repo, path, is_shown):
    base = {"shop/old_prices.py": "x = 1\n", "shop/a.py": "y = 1\n", path: '{"file": "shop/old_prices.py"}\n'}
    assert shown(repo, base, {"shop/old_prices.py": None}) == [path] * is_shown


@pytest.mark.parametrize(("start", "is_shown"), [('EXTRA_ARGS=""\n', False), ("", True)])
def test_a_variable_that_a_script_starts_empty_is_its_own(repo, start, is_shown):
    base = {"run.sh": f"{start}serve $EXTRA_ARGS\n", "compose.yml": "environment:\n  EXTRA_ARGS: a\n"}
    assert shown(repo, base, {"run.sh": "serve\n"}) == ["compose.yml"] * is_shown


@pytest.mark.parametrize(("folder", "is_shown"), [("external-deps/server", False), ("server", True)])
def test_a_bundled_dependency_has_its_keys_from_elsewhere(repo, folder, is_shown):
    base = {"a.py": 'sent = {\n    "languageId": 1,\n}\n', f"{folder}/b.py": 'print(given["languageId"])\n'}
    assert shown(repo, base, {"a.py": "sent = {\n}\n"}) == [f"{folder}/b.py"] * is_shown


@pytest.mark.parametrize(("line", "is_shown"), [("Disallow: /terms/", False), ("Disallow: terms/old.html", True)])
def test_an_address_is_no_folder_beside_its_file(repo, line, is_shown):
    base = {"site/templates/terms/old.html": "<p>\n", "site/templates/robots.txt": f"{line}\n"}
    assert shown(repo, base, {"site/templates/terms/old.html": None}) == ["site/templates/robots.txt"] * is_shown


@pytest.mark.parametrize(("words", "is_stale"), [("Migrated from", False), ("Calls", True)])
def test_a_comment_may_say_where_code_came_from(repo, words, is_stale):
    repo.commit({"a.py": "def merge_authors(): ...\nx = 1\n", "b.py": f"# {words} a.merge_authors.\n"})
    repo.write({"a.py": "x = 1\n"})
    assert any(mention["stale"] for mention in local_report(repo)["mentions"]) is is_stale


@pytest.mark.parametrize(("folder", "is_stale"), [("tests/ssl", False), ("deploy", True)])
def test_a_page_does_not_mean_a_tests_data_by_its_bare_name(repo, folder, is_stale):
    repo.commit({f"{folder}/privkey.pem": "a\n", f"{folder}/b.txt": "b\n", "faq.md": "Merge the `privkey.pem`.\n"})
    repo.write({f"{folder}/privkey.pem": None})
    assert any(mention["stale"] for mention in local_report(repo)["mentions"]) is is_stale


@pytest.mark.parametrize(("name", "is_stale"), [("build_id", False), ("BUILD_ID", True)])
def test_a_scripts_variable_is_not_meant_in_another_files_comment(repo, name, is_stale):
    repo.commit({"a.py": f"{name} = 1\nx = 1\n", "b.py": f"# Write the {name} file.\n"})
    repo.write({"a.py": "x = 1\n"})
    assert any(mention["stale"] for mention in local_report(repo)["mentions"]) is is_stale


@pytest.mark.parametrize(
    ("line", "is_stale"),
    [("curl -o shopsite.conf $URL\n\nEdit `shopsite.conf`.", False), ("Edit `shopsite.conf`.", True)],
)
def test_a_document_that_writes_a_file_of_the_same_name_is_not_stale(repo, line, is_stale):
    repo.commit({"deploy/shopsite.conf": "a\n", "deploy/other.conf": "b\n", "docs/setup.md": f"# Setup\n\n{line}\n"})
    repo.write({"deploy/shopsite.conf": None})
    assert any(mention["stale"] for mention in local_report(repo)["mentions"]) is is_stale


@pytest.mark.parametrize(("receiver", "is_stale"), [("client.users", False), ("settings", True)])
def test_a_document_may_mean_a_members_namesake_in_another_language(repo, receiver, is_stale):
    page = f"# Keys\n\nCall `{receiver}.generateApiKey()`.\n"
    text = "class Settings:\n    def save(self): ...\n"
    script = "client.users.generateApiKey();\n"
    repo.commit({"a.py": text + "    def generateApiKey(self): ...\n", "b.js": script, "docs/keys.md": page})
    repo.write({"a.py": text})
    assert any(mention["stale"] for mention in local_report(repo)["mentions"]) is is_stale


@pytest.mark.parametrize(("action", "is_shown"), [("docker/login-action@v1", False), ("./docker/login", True)])
def test_an_actions_owner_is_no_folder(repo, action, is_shown):
    workflow = {".github/workflows/ci.yml": f"jobs:\n  a:\n    steps:\n      - uses: {action}\n"}
    found = shown(repo, workflow | {"docker/login/action.yml": "name: a\n"}, {"docker/login/action.yml": None})
    assert found == [*workflow] * is_shown


@pytest.mark.parametrize(("folder", "is_shown"), [("docs/site", False), ("styles", True)])
def test_a_variable_of_the_manuals_own_styles_serves_no_other_code(repo, folder, is_shown):
    base = {f"{folder}/a.css": ":root {\n  --edge-tone: red;\n}\n", "app/b.css": "a {\n  color: var(--edge-tone);\n}\n"}
    assert shown(repo, base, {f"{folder}/a.css": ":root {\n}\n"}) == ["app/b.css"] * is_shown


def test_javascript_is_no_other_language_than_typescript(repo):
    page, text = "# Keys\n\nCall `client.users.generateApiKey()`.\n", "export class Settings {\n  save() {}\n%s}\n"
    repo.commit({"a.ts": text % "  generateApiKey() {}\n", "b.js": "users.generateApiKey();\n", "docs/keys.md": page})
    repo.write({"a.ts": text % ""})
    assert any(mention["stale"] for mention in local_report(repo)["mentions"])


@pytest.mark.parametrize(
    ("gone", "line", "is_shown"),
    [
        ("deploy/shopfront.io", "HOST = 'shopfront.io'", False),
        ("deploy/shopfront.conf", "HOST = 'shopfront.conf'", True),
        ("web/invite_token.tsx", "PAGE = 'routes/sign.$invite_token.tsx'", False),
        ("web/invite_token.tsx", "PAGE = '$ROOT/web/invite_token.tsx'", True),
    ],
)
def test_a_host_or_a_longer_name_is_not_the_deleted_file(repo, gone, line, is_shown):
    base = {gone: "text\n", f"{gone.partition('/')[0]}/other.txt": "x\n", "settings.py": f"{line}\n"}
    assert shown(repo, base, {gone: None}) == ["settings.py"] * is_shown


def test_a_workflow_that_is_named_for_tests_breaks_like_any_other(repo):
    steps = "jobs:\n  test:\n    steps:\n      - run: pip install -r backend/dev-needs.txt\n"
    repo.commit({"backend/dev-needs.txt": "pytest\n", "backend/a.py": "", ".github/workflows/unit_tests.yml": steps})
    repo.write({"backend/dev-needs.txt": None})
    assert [(found["verdict"], found["in_test"]) for found in local_report(repo)["findings"]] == [("breaks", False)]


@pytest.mark.parametrize(
    ("gone", "path", "line", "is_shown"),
    [
        ("auth/src/keys.rs", "run.sh", "curl $URL auth/simple/login", False),
        ("auth/src/keys.rs", "run.sh", "cd auth/src", True),
        ("web/.eslintrc.js", "api/lint.config.js", "skip('**/.eslintrc.js')", False),
        ("web/.eslintrc.js", "lint.config.js", "skip('**/.eslintrc.js')", True),
        (".github/workflows/lint-all.yml", "bin/plugin.yml", "uses: ./.github/workflows/lint-all.yml", False),
        (".github/workflows/lint-all.yml", ".github/workflows/a.yml", "uses: ./.github/workflows/lint-all.yml", True),
    ],
)
def test_a_path_that_means_something_else_where_it_stands_is_no_leftover(repo, gone, path, line, is_shown):
    assert shown(repo, {gone: "// text\n", path: f"{line}\n"}, {gone: None}) == [path] * is_shown


@pytest.mark.parametrize(("read", "expected"), [("${INDEX_NAME:shop}", []), ("${INDEX_NAME}", ["app.yml"])])
def test_a_variable_that_is_read_with_a_default_need_not_be_set(repo, read, expected):
    base = {"chart.yaml": "env:\n  - name: INDEX_NAME\n", "app.yml": f"index: {read}\n"}
    assert shown(repo, base, {"chart.yaml": "env: []\n"}) == expected


@pytest.mark.parametrize(("path", "is_stale"), [("tests/test_a.py", False), ("b.py", True)])
def test_a_remark_in_a_test_is_left_alone(repo, path, is_stale):
    repo.commit({"a.py": "def load_rows(): ...\nx = 1\n", path: "# This mirrors load_rows here\ny = 1\n"})
    repo.write({"a.py": "x = 1\n"})
    assert [mention["path"] for mention in local_report(repo)["mentions"]] == [path] * is_stale


@pytest.mark.parametrize(("block", "is_stale"), [("Bookmark the given page", False), ("row = Bookmark()", True)])
def test_a_word_in_a_block_of_help_is_no_citation(repo, block, is_stale):
    repo.commit({"a.py": "class Bookmark: ...\nx = 1\n", "README.md": f"```\n{block}\n```\n"})
    repo.write({"a.py": "x = 1\n"})
    assert any(mention["stale"] for mention in local_report(repo)["mentions"]) == is_stale


def test_a_variable_that_another_method_of_its_view_now_gathers_is_still_passed(repo):
    view = "from django.shortcuts import render\nclass Page:\n    def get(self, request):\n%s"
    show = "        return render(request, 'page.html', context)\n"
    gather = "        context = self.least()\n        context.update({'page_title': 1})\n"
    base = {"views.py": view % (gather + show), "templates/page.html": "{{ page_title }}\n"}
    moved = f"        context = self.gather()\n{show}    def gather(self):\n{gather}        return context\n"
    assert shown(repo, base, {"views.py": view % moved}) == []


@pytest.mark.parametrize(
    ("path", "text", "is_stale"),
    [
        ("docs/2026-06-11-editor.md", "Call `Bag`.\n", False),
        ("docs/editor-2026-06-11.md", "Call `Bag`.\n", False),
        ("docs/editor.md", "Call `Bag`.\n", True),
        ("docs/query.rst", "It prints::\n\n    Bag Raiders - Turbo Love\n", False),
    ],
)
def test_a_dated_page_or_a_word_in_a_listing_is_not_stale(repo, path, text, is_stale):
    repo.commit({"a.py": "class Bag: ...\n", path: text})
    repo.write({"a.py": "\n"})
    assert any(mention["stale"] for mention in local_report(repo)["mentions"]) == is_stale


@pytest.mark.parametrize(
    ("line", "is_stale"), [('import a from "./lib/old_rows.js";', False), ("See lib/old_rows.js", True)]
)
def test_an_import_that_is_commented_out_is_not_stale(repo, line, is_stale):
    repo.commit({"lib/old_rows.js": "export default 1;\n", "lib/b.js": "", "app.js": f"// {line}\n"})
    repo.write({"lib/old_rows.js": None})
    assert any(mention["stale"] for mention in local_report(repo)["mentions"]) == is_stale


@pytest.mark.parametrize(("rule", "is_shown"), [("build: ## make the dist files", False), ("build: dist", True)])
def test_a_word_in_a_targets_help_is_no_prerequisite(repo, rule, is_shown):
    base = {"Makefile": f"{rule}\n\tmake all\n\ndist:\n\ttar\n"}
    assert shown(repo, base, {"Makefile": f"{rule}\n\tmake all\n"}) == ["Makefile"] * is_shown


@pytest.mark.parametrize(("part", "is_shown"), [("{% if size %}a{% endif %}", False), ("{{ size }}", True)])
def test_a_part_that_tests_for_an_option_need_not_be_given_it(repo, part, is_shown):
    row = '{%% include "button.html" with label=1%s %%}\n'
    base = {"templates/row.html": row % ' size="lg"', "templates/button.html": f"{{{{ label }}}}{part}\n"}
    assert shown(repo, base, {"templates/row.html": row % ""}) == ["templates/button.html"] * is_shown


@pytest.mark.parametrize(("line", "is_shown"), [("pip install --verbose ./shop.whl", False), ("shop --verbose", True)])
def test_a_flag_belongs_to_the_program_before_it(repo, line, is_shown):
    base = {"shop/cli.py": "parser.add_argument('--verbose')\n", "run.sh": f"{line}\n"}
    assert shown(repo, base, {"shop/cli.py": "\n"}) == ["run.sh"] * is_shown


@pytest.mark.parametrize(("name", "is_shown"), [("shopd", False), ("other", True)])
def test_a_script_may_become_an_entry_point(repo, name, is_shown):
    base = {"bin/shopd": "#!/bin/sh\n", "bin/kept": "", "pyproject.toml": "[project.scripts]\n"}
    repo.commit(base | {"shop.service": "ExecStart=/usr/bin/shopd\n"})
    repo.write({"bin/shopd": None, "pyproject.toml": f'[project.scripts]\n{name} = "shop.daemon:main"\n'})
    assert any(finding["inline"] for finding in local_report(repo)["findings"]) == is_shown


@pytest.mark.parametrize(
    ("text", "is_stale"),
    [
        ("Add it to your `old_build.gradle`.\n", False),
        ("* Added:\n  * `a`\n  * `b`\n  * `old_build.gradle`\n", False),
        ("Add it to `old_build.gradle`.\n", True),
    ],
)
def test_the_readers_own_file_or_a_list_of_changes_is_not_stale(repo, text, is_stale):
    repo.commit({"old_build.gradle": "plugins {}\n", "README.md": text})
    repo.write({"old_build.gradle": None})
    assert any(mention["stale"] for mention in local_report(repo)["mentions"]) == is_stale
