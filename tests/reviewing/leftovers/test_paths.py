"""Lines that still name a file or a dotted path which is gone."""

import pytest

from reviewbot import pipeline
from reviewbot.config import Settings
from tests.support.reviews import check_whole_review


def stale(review):
    return [(mention.path, mention.line) for mention in review.mentions if mention.stale]


def test_a_deleted_script_breaks_only_what_must_read_it(repo):
    review = check_whole_review(repo, """
        #- tools/stamp.sh
        - echo 1
        #- tools/other.sh
        echo 2
        #- build.sh
        ./tools/stamp.sh                        # breaks [missing-file]: needs `./tools/stamp.sh`
        #- careful.sh
        [ -x tools/stamp.sh ] && bash tools/stamp.sh    # affected
        #- away.sh
        cd /opt/other
        bash tools/stamp.sh                     # likely: it may run in another folder
        #- usage.sh
        echo "First (bash tools/stamp.sh) then build"   # affected
        cat <<END
        bash tools/stamp.sh                     # affected
        END
        #- NOTES
        bash tools/stamp.sh                     # affected
        #- .github/ISSUE_TEMPLATE/bug.yml
        description: Paste what `bash tools/stamp.sh` says.     # affected
        #- clean.sh
        rm -f tools/stamp.sh
        #- Dockerfile
        COPY tools/stamp.sh /bin/               # breaks [missing-file]
        #- later/Dockerfile
        COPY --from=build tools/stamp.sh /bin/  # affected [leftover-name]
        COPY tools/stamp.sh* /bin/
        #- .dockerignore
        tools/stamp.sh                          # affected [leftover-name]
        #- README.md
        Run `tools/stamp.sh`.
        #- links.md
        https://example.com/shop/blob/v1.0/tools/stamp.sh
        #- CHANGELOG.md
        Add `tools/stamp.sh`.
        #- tests/fixtures/job.sh
        ./tools/stamp.sh
        #- tests/test_diff.py
        SAMPLE = "tools/stamp.sh"
    """)  # fmt: skip
    assert stale(review) == [("README.md", 1)]


@pytest.mark.parametrize(
    "head",
    [
        "#- .gitignore\n+ /conf/*.json",
        "#- conf/app.json.in\n+ [1]",
        "#- prepare.sh\n+ ./make-conf > conf/app.json",
    ],
    ids=["ignored", "configured", "written"],
)
def test_a_file_that_something_else_supplies_is_not_gone(repo, head):
    check_whole_review(repo, f'#- conf/app.json\n- {{}}\n#- app.py\nopen("conf/app.json")\n{head}\n')


def test_a_file_that_a_build_may_make_is_no_proof(repo):
    check_whole_review(repo, """
        #- bin/seed.js
        - console.log(1)
        #- bin/seed.ts
        + console.log(2 as number)
        #- run.sh
        node bin/seed.js        # likely: a build may make it
    """)  # fmt: skip


def test_a_template_breaks_unless_it_may_have_overridden_a_librarys(repo):
    check_whole_review(repo, """
        #- zoo/templates/zoo/gate.html
        - <h1>Gate</h1>
        #- zoo/templates/admin/base.html
        - <h1>Ours</h1>
        #- zoo/templates/index.html
        - <h1>Home</h1>
        #- web/index.html
        <h1>Not a template</h1>
        #- zoo/views.py
        template_name = "index.html"                    # likely
        def show(request):
            return render(request, "zoo/gate.html")     # breaks [missing-file]
        #- zoo/templates/zoo/staff.html
        {% extends "admin/base.html" %}                 # likely: it may be found elsewhere
    """)  # fmt: skip


def test_a_bare_name_counts_beside_the_file_or_if_it_is_distinctive(repo):
    check_whole_review(repo, """
        #- setup.py
        - print(1)
        #- img/price_tag.xml
        - <a/>
        #- img/other.xml
        <b/>
        #- bin/pip-compile
        - exit 0
        #- bin/deps
        pip-compile main.in
        #- pack.toml
        include = ["setup.py"]      # affected
        #- tools/new_project.py
        FIRST = "setup.py"
        TAG = "price_tag.xml"       # affected
    """)  # fmt: skip


def test_what_a_build_made_and_a_whole_folder_are_gone_too(repo):
    review = check_whole_review(repo, """
        #- etc/shop.conf.in
        - port=1
        #- cmd/relay/notes.cfg
        - a=1
        #- Makefile
        - shop-app.pyz: main.py
        all:
        #- .gitignore
        /etc/shop.conf          # affected
        cmd/relay/relay         # affected
        /shop-app.pyz           # affected
    """)  # fmt: skip
    assert {"no longer exists", "is no longer made"} <= {change.summary for change in review.changes}


def test_a_folder_of_output_or_one_that_became_a_file_is_not_gone(repo):
    check_whole_review(repo, """
        #- site/out/.gitkeep
        - keep
        #- src/theme/colours.css
        - a {}
        #- src/theme.css
        + b {}
        #- build.yml
        out: site/out
        entry: src/theme
    """)  # fmt: skip


@pytest.mark.parametrize("head", ["HEAD", None])
def test_a_link_stands_in_for_a_moved_file(repo, head):
    base = repo.commit({"tools/run.sh": "echo 1\n", "ci.sh": "./tools/run.sh\n"})
    repo.write({"tools/run.sh": None, "bin/run.sh": "echo 1\n"})
    (repo.path / "tools/run.sh").symlink_to("../bin/run.sh")
    if head:
        repo.commit()
    with repo.open() as opened:
        assert not pipeline.review(opened, base, head, Settings(embeddings=False)).findings


def test_a_link_to_a_deleted_file_is_left_over(repo):
    repo.write({"bin/client": "echo 1\n", "web/page.html": "<p>\n"})
    (repo.path / "web/client").symlink_to("../bin/client")
    base = repo.commit()
    repo.commit({"bin/client": None})
    with repo.open() as opened:
        [finding] = pipeline.review(opened, base, "HEAD", Settings(embeddings=False)).findings
    assert (finding.path, finding.reason) == ("web/client", "still links to `../bin/client`")


def test_a_dotted_path_breaks_where_it_is_loaded(repo):
    check_whole_review(repo, """
        #- zoo/__init__.py
        #- zoo/gates.py
        - class Turnstile: ...
        - def main(): ...
        + class Barrier: ...
        #- zoo/settings.py
        MIDDLEWARE = [
            "zoo.gates.Turnstile",                  # breaks [missing-dotted-path]: names `zoo.gates.Turnstile`
            "zoo.gates.Barrier",
            "zoo.gates.NeverThere",
            "other.gates.Turnstile",
        ]
        TITLES = {"zoo.gates.Turnstile": "Gate"}    # affected: it may be only a label
        IGNORED_MIDDLEWARE = ["zoo.gates.Turnstile"]    # affected
        runs = Run.objects.filter(backend="zoo.gates.Turnstile")    # affected
        #- tests/test_signals.py
        HEADERS = {"task": "zoo.gates.main"}        # affected
        #- pyproject.toml
        [project.scripts]
        zoo = "zoo.gates:main"                      # breaks [missing-dotted-path]
        #- zoo/migrations/0001.py
        BACKEND = "zoo.gates.Turnstile"
    """)  # fmt: skip


def test_a_path_through_an_import_that_is_gone_breaks_unless_the_code_expects_that(repo):
    check_whole_review(repo, """
        #- zoo/__init__.py
        #- zoo/views.py
        - from requests import get
        def show(): ...
        #- fetch.py
        get = import_string("zoo.views.get")        # breaks [missing-dotted-path]
        #- maybe.py
        try:
            get = import_string("zoo.views.get")    # affected: the code may expect that
        except ImportError:
            pass
    """)  # fmt: skip


def test_a_file_that_moves_into_a_folder_is_missed_only_from_outside_it(repo):
    check_whole_review(repo, """
        #- bin/seed.sh -> api/bin/seed.sh
        echo 1
        #- ci.sh
        bash bin/seed.sh        # likely: it may be found elsewhere
        #- api/tools/local.sh
        bash bin/seed.sh
    """)  # fmt: skip


def test_a_dotted_path_that_still_leads_somewhere_or_is_a_name_is_kept(repo):
    check_whole_review(repo, """
        #- zoo/__init__.py
        #- zoo/gates.py
        - class Turnstile: ...
        + from zoo.parts import Turnstile
        #- zoo/parts.py
        + class Turnstile: ...
        #- zoo/lazy.py
        - class Kiosk: ...
        + def __getattr__(name): ...
        #- zoo/request.py
        - ID = 1
        #- zoo/tasks.py
        from celery import shared_task
        - @shared_task
        - def lock(): ...
        + @shared_task(name="zoo.tasks.lock")
        + def close(): ...
        #- zoo/settings.py
        MIDDLEWARE = ["zoo.gates.Turnstile", "zoo.lazy.Kiosk"]
        SCHEDULE = {"task": "zoo.tasks.lock"}
        log = getLogger("zoo.request")
    """)  # fmt: skip


def test_a_moved_module_breaks_the_paths_through_it(repo):
    check_whole_review(repo, """
        #- zoo/__init__.py
        #- zoo/wsgi.py -> zoo/serving.py
        def application(): ...
        #- Procfile
        web: gunicorn zoo.wsgi:application      # breaks [missing-dotted-path]
    """)  # fmt: skip


def test_a_pattern_with_a_folder_does_not_mean_a_deeper_file(repo):
    review = check_whole_review(repo, """
        #- www/docs/guide_index.md
        - # Guide
        #- www/docs/other.md
        # Other
        #- .dockerignore
        docs/guide_index.md
        www/docs/guide_index.md         # affected [leftover-name]
    """)  # fmt: skip
    assert [finding.line for finding in review.findings] == [2]


def test_a_path_that_the_change_has_mended_is_no_likely_break(repo):
    review = check_whole_review(repo, """
        #- scripts/migrate.py -> backend/scripts/migrate.py
        print("migrating")
        #- Makefile
        migrate:
        - 	python scripts/migrate.py
        + 	cd backend && python scripts/migrate.py
        #- ci.yml
        steps:
          - run: python scripts/migrate.py      # affected
        +     working-directory: backend
        #- src/add.js -> src/add.ts
        export const add = 1;
        #- src/index.ts
        import { add } from "./add.js";
    """)  # fmt: skip
    assert [finding.path for finding in review.findings if finding.rule == "missing-file"] == ["ci.yml"]


def test_a_name_that_only_begins_like_a_deleted_folder_is_no_path(repo):
    page = "Send `tools/list`.\nSee [backups](tools/backup.md).\n"
    base = repo.commit({"docs/tools/backup.md": "# Backups\n", "docs/protocol.md": page})
    head = repo.commit({"docs/tools/backup.md": None})
    assert stale(pipeline.review(repo.open(), base, head, Settings(embeddings=False))) == [("docs/protocol.md", 2)]
