"""Lines that still hold a name whose last definition is gone."""

import pytest

from reviewbot.reviewing.selection import worth_a_comment
from tests.support.reviews import check_whole_review

_UNREAD_VARIABLE = """
    #- conf.py
    import os
    - DIR = os.getenv("ZOO_CAMERA_DIR", "/tmp")
    + DIR = os.getenv("ZOO_VIDEO_DIR", "/tmp")
    #- compose.yaml
    environment:
      ZOO_CAMERA_DIR: hunter2       # affected [leftover-name]: still sets `ZOO_CAMERA_DIR`
"""


def stale(review):
    return [(mention.path, mention.line) for mention in review.mentions if mention.stale]


def test_a_variable_that_is_no_longer_read_is_a_change_on_its_removed_line(repo):
    review = check_whole_review(repo, _UNREAD_VARIABLE + """
    #- docs/setup.md
    Set `ZOO_CAMERA_DIR`.
    # New in 1.2
    Added `ZOO_CAMERA_DIR`.
    """)  # fmt: skip
    [finding] = review.findings
    [change] = [change for change in review.changes if change.symbol == finding.changed]
    assert (change.symbol, change.summary) == ("conf.py::ZOO_CAMERA_DIR", "is no longer read")
    assert (change.anchor.path, change.anchor.line, change.anchor.side) == ("conf.py", 2, "base")
    assert finding.code == "ZOO_CAMERA_DIR: …"
    assert stale(review) == [("docs/setup.md", 1)]


def test_a_leftover_can_be_accepted(repo):
    [finding] = check_whole_review(repo, _UNREAD_VARIABLE, ignore_paths=("compose.yaml",)).findings
    assert finding.suppressed


def test_a_setting_named_after_a_variable_does_not_read_it(repo):
    check_whole_review(repo, """
        #- settings.py
        - USE_MAIL = envbool("USE_MAIL")
        + USE_MAIL = envbool("SEND_MAIL")
        class Database(BaseSettings):
            port = 1
        -     DB_SERVER: str = "localhost"
        #- .env.example
        USE_MAIL=1          # affected
        DB_SERVER=db        # affected
    """)  # fmt: skip


def test_a_variable_that_something_else_reads_is_not_left_over(repo):
    check_whole_review(repo, """
        #- conf.py
        import os
        - print(os.environ["ZOO_CAMERA_DIR"], os.environ["AWS_REGION"], os.environ["ZOO_GATE"])
        #- start.sh
        ls "$ZOO_CAMERA_DIR"
        #- keys.py
        KEYS = ["ZOO_GATE"]
        #- .env
        ZOO_CAMERA_DIR=/srv
        AWS_REGION=north
        ZOO_GATE=1
    """)  # fmt: skip


@pytest.mark.parametrize(
    "other",
    [
        "#- options.ts\n    export const options = [{ config_key: 'ZOO_CAMERA_DIR' }]\n    use(process.env.PORT)",
        "#- checks.py\n    print('ZOO_CAMERA_DIR is not set', 'You must set ZOO_CAMERA_DIR')",
        '#- check.go\n    package main\n    var problem = "ZOO_CAMERA_DIR is not set"',
    ],
)
def test_a_string_that_only_speaks_of_a_variable_does_not_read_it(repo, other):
    check_whole_review(repo, f"{_UNREAD_VARIABLE}    {other}\n")


@pytest.mark.parametrize(
    "other",
    [
        "export const KEY = 'ZOO_CAMERA_DIR'\n    #- read.ts\n    export const read = (key) => process.env[key]",
        "export const KEY = 'ZOO_CAMERA_DIR'\n    #- read.ts\n    export const all = load(process.env)",
        "convict({ folder: { env: 'ZOO_CAMERA_DIR' } })",
    ],
)
def test_a_string_in_another_language_may_lead_to_a_read(repo, other):
    check_whole_review(repo, f"{_UNREAD_VARIABLE.partition('  # affected')[0]}\n    #- options.ts\n    {other}\n")


def test_a_marker_within_a_leftovers_brackets_accepts_it(repo):
    review = check_whole_review(repo, """
        #- conf.py
        import os
        - print(os.getenv("ZOO_CAMERA_DIR"))
        #- test_conf.py
        patch.setenv("ZOO_CAMERA_DIR",  # affected
            "/tmp",  # reviewbot: ignore
        )
        patch.setenv("ZOO_CAMERA_DIR", "/tmp")  # affected
        print()  # reviewbot: ignore
    """)  # fmt: skip
    assert {finding.line: finding.suppressed for finding in review.findings} == {1: True, 4: False}


def test_a_variable_that_is_no_longer_set_matters_to_reads_with_no_fallback(repo):
    check_whole_review(repo, """
        #- Dockerfile
        FROM python
        - ENV ZOO_DATA_DIR=/data
        #- conf.py
        import os
        DATA = os.environ["ZOO_DATA_DIR"]       # affected: still reads `ZOO_DATA_DIR`
        CACHE = os.getenv("ZOO_DATA_DIR", "/tmp")
    """)  # fmt: skip


def test_a_flag_is_left_over_only_where_its_program_is_run(repo):
    check_whole_review(repo, """
        #- tools/sync_stock.py
        - parser.add_argument("--dry-run", action="store_true")
        parser.add_argument("--all")
        #- nightly.sh
        python tools/sync_stock.py \\
          --dry-run             # affected: still passes `--dry-run`
        rsync --dry-run a b
    """)  # fmt: skip


def test_targets_and_scripts_that_are_still_run(repo):
    review = check_whole_review(repo, """
        #- Makefile
        - lint:
        + check:
        all: lint               # affected: still makes `lint`
        #- package.json
        {
          "scripts": {
        -   "build:web": "vite",
        -   "eslint": "eslint .",
            "start": "vite"
          },
          "devDependencies": {
            "eslint": "9"
          }
        }
        #- ci.yml
        steps:
          - run: make lint          # affected
          - run: npm run build:web  # affected: still runs `build:web`
          - run: yarn eslint
          - name: We make lint go away
        #- README.md
        Run `make lint`.
    """)  # fmt: skip
    assert stale(review) == [("README.md", 1)]


def test_classes_ids_and_fields_that_no_element_has(repo):
    check_whole_review(repo, """
        #- page.html
        - <div id="cart-total" class="big price-tag sale-badge"><input name="gift_note"></div>
        + <div id="basket-total"></div>
        <div id="cart-chart"></div>     # affected: still has the empty element
        <p class="fine-print"></p>      # affected: still has the class `.fine-print`
        #- other.html
        <b class="sale-badge"></b>
        #- site.css
        - .fine-print { color: grey }
        .price-tag { color: red }
        #- cart.js
        document.getElementById("cart-total");  // affected: still selects `#cart-total`
        $("div .price-tag").hide();             // affected: still selects `.price-tag`
        $("[name=gift_note]").val();            // affected
        $(".sale-badge").hide();
        - draw(document.querySelector("#cart-chart"));
    """)  # fmt: skip


def test_macros_and_style_variables(repo):
    check_whole_review(repo, """
        #- help.html
        - {% macro lost_token() %}Lost?{% endmacro %}
        <h3>{{ lost_token() }}</h3>         # affected: still uses `lost_token`
        #- theme.scss
        - $gap-small: 2px;
        :root {
        -   --tag-bg: red;
        }
        #- tag.scss
        a { color: var(--tag-bg) }          // affected: still uses `--tag-bg`
        b { color: var(--tag-bg, red) }
        i { margin: $gap-small }            // affected
    """)  # fmt: skip


def test_a_key_whose_last_writer_or_reader_is_gone(repo):
    check_whole_review(repo, """
        #- report.py
        def row(config):
        -     print(config["page_size"])
        -     return {"net_total": 1, "tax_rate": 2, "name": 3}
        +     return {}
        def other():
            return dict(tax_rate=2)
        #- show.py
        def show(row):
            print(row["net_total"])     # affected: still reads `net_total`
            print(row["tax_rate"], row["name"])
        #- templates/row.html
        {{ row.net_total }}             # affected
        #- shop.yaml
        page_size: 20                   # affected: still sets `page_size`
    """)  # fmt: skip


def test_a_value_that_its_field_is_no_longer_given(repo):
    check_whole_review(repo, """
        #- order.js
        - order.state = "packed";
        + order.state = "ready";
        #- badge.js
        if (order.state === "packed") show();   // affected: still compares with `packed`
        if (reply.format === "packed") show();
    """)  # fmt: skip


def test_a_removed_symbol_in_templates_scripts_strings_and_comments(repo):
    review = check_whole_review(repo, """
        #- shop.py
        class Invoice:
            total = 0
        -     due_date = None
        -     tab_index = 0
        - def send_receipt(): ...
        - def flush(): ...
        # Call `flush` first.
        # This will flush the queue.
        #- jobs.py
        # Like send_receipt, but later.
        def run(invoice, tabs):
            getattr(invoice, "due_date")    # affected: still names `due_date`
            print(tabs.tab_index)
        #- bin/resend
        from shop import *
        send_receipt()                      # affected
        #- templates/mail.html
        {{ item.due_date }}                 # affected
    """)  # fmt: skip
    assert sorted(stale(review)) == [("jobs.py", 1), ("shop.py", 3)]
    assert not review.gaps


def test_a_name_that_lives_on_is_left_over_only_on_a_receiver_named_after_its_type(repo):
    check_whole_review(repo, """
        #- shop.py
        class Invoice:
            total = 0
        -     due_date = None
        class Loan:
            due_date = None
        #- templates/mail.html
        {{ invoice.due_date }}      # affected
        {{ loan.due_date }}
        {{ item.due_date }}
    """)  # fmt: skip


def test_sql_that_names_what_a_migration_drops(repo):
    check_whole_review(repo, """
        #- db/migrations/0001.py
        op.execute("SELECT nickname FROM users")
        #- db/migrations/0002.py
        + def upgrade():
        +     op.drop_column("users", "nickname")
        +     op.drop_table("coupons")
        +     op.drop_table("carts")
        +     op.create_table("carts")
        + def downgrade():
        +     op.drop_table("orders")
        #- people.py
        run("SELECT nickname FROM users")       # affected: still names `users.nickname`
        #- reports.py
        run("SELECT nickname FROM pets")
        run("SELECT 1 FROM coupons")            # affected
        run("SELECT 1 FROM carts JOIN orders")
        #- shop/models.py
        - class Review(Model): ...
        class Order(Model): ...
        #- grants.sql
        GRANT SELECT ON shop_review TO web;     -- affected
    """)  # fmt: skip


def test_what_a_sweep_missed(repo):
    check_whole_review(repo, """
        #- a.yml
        - image: hub.example/shop/old-base
        - other: hub.example/shop/tools
        + image: shop
        #- b.yml
        - image: hub.example/shop/old-base
        + image: shop
        #- c.yml
        - image: hub.example/shop/old-base
        + image: shop
        #- d.yml
        image: hub.example/shop/old-base        # affected
        other: hub.example/shop/tools
        #- pdf.py
        - print(settings.PDF_CACHE, settings.MEDIA_URL)
        + print(settings.SHOP_PDF_CACHE, settings.STATIC_URL)
        #- jobs.py
        print(settings.PDF_CACHE)               # affected: still uses `PDF_CACHE`
        print(settings.MEDIA_URL)
    """)  # fmt: skip


def test_a_variable_is_not_read_by_the_projects_own_member_of_that_name(repo):
    check_whole_review(repo, """
        #- env.ts
        class Settings {
        -   ZOO_LIMIT = process.env.ZOO_LIMIT
        +   ZOO_LIMIT = process.env.ZOO_CAP
        }
        export const env = new Settings()
        #- use.ts
        import { env } from "./env"
        console.log(env.ZOO_LIMIT)  // affected
        #- .env.sample
        ZOO_LIMIT=1     # affected [leftover-name]: still sets `ZOO_LIMIT`
    """)  # fmt: skip


def test_a_plain_word_counts_where_its_syntax_marks_it(repo):
    check_whole_review(repo, """
        #- index.html
        - <div id="root"></div><div id="menu"></div>
        + <div id="app"></div>
        #- theme.css
        - :root { --accent: red; --ink: black; }
        + :root { --brand: red; }
        #- main.js
        document.getElementById("root")  // affected [leftover-name]: still selects `#root`
        document.getElementById("menu")
        nav.id = "menu"
        const root = "root", ink = "var(--ink, black)"
        const accent = "var(--accent)"  // affected [leftover-name]: still uses `--accent`
    """)  # fmt: skip


def test_data_attributes_test_ids_and_classes_that_no_element_has(repo):
    check_whole_review(repo, """
        #- pens.html
        - <p data-pen-size="1" data-keeper="a" data-testid="pen-row" class="pen-list"></p>
        + <p></p>
        #- pens.js
        row.dataset.penSize  // affected [leftover-name]
        $(row).data("pen-size")  // affected [leftover-name]
        row.getAttribute("data-keeper")
        row.dataset.keeper = "b"
        load("parts/pen-list.html")
        #- e2e/pens.spec.js
        page.getByTestId("pen-row")  // affected [leftover-name]
        browser.text("main .pen-list")  // affected [leftover-name]
    """)  # fmt: skip


def test_a_task_that_is_gone_is_still_run(repo):
    check_whole_review(repo, """
        #- Taskfile.yml
        tasks:
        -   py:lint:
        +   py:ruff:
            cmds: [ruff]
        -   docs:
        +   site:
            aliases: [docs]
          check:
            deps: [py:lint]  # affected [leftover-name]
        #- ci.sh
        task py:lint  # affected [leftover-name]
        task py:lint:all
        task docs
    """)  # fmt: skip


def test_a_management_command_is_gone_unless_it_extended_a_librarys(repo):
    check_whole_review(repo, """
        #- zoo/management/commands/feed.py
        - class Command: ...
        #- zoo/management/commands/runserver.py
        - from django.core.management.commands import runserver
        #- start.sh
        ./manage.py feed --all  # affected [leftover-name]
        ./manage.py runserver
        echo feed
        #- jobs.py
        call_command("feed")  # affected [leftover-name]
    """)  # fmt: skip


def test_a_label_that_is_no_longer_shown(repo):
    review = check_whole_review(repo, """
        #- views.py
        - TITLES = _("Edit pen"), _("Add pen")
        + TITLES = (_("Change pen"),)
        #- templates/add.html
        <h1>Add pen</h1>
        #- tests/test_page.py
        assert_contains(page, "Edit pen")  # affected [leftover-name]
        assert_not_contains(page, "Edit pen")
        assert_contains(page, "Add pen")
        #- docs/pens.md
        Press **Edit pen**.
        Edit pen sizes with care.
    """)  # fmt: skip
    assert stale(review) == [("docs/pens.md", 1)]


def test_a_runtime_that_is_now_too_old(repo):
    review = check_whole_review(repo, """
        #- pyproject.toml
        [project]
        - requires-python = ">=3.9"
        + requires-python = ">=3.10"
        #- README.md
        It needs Python 3.9 or newer.
        It needs Ninja 3.9 or newer.
        Python 3.9 brought `zoneinfo`.
        #- .github/workflows/ci.yml
        python-version: ["3.9", "3.12"]  # affected [leftover-name]
        tool-version: "3.9"
    """)  # fmt: skip
    assert stale(review) == [("README.md", 1)]


def test_a_page_is_named_without_its_suffix(repo):
    review = check_whole_review(repo, """
        #- docs/feeding.rst
        - How to feed.
        #- docs/hours.rst -> docs/hours.md
        When to come.
        #- docs/index.rst
        .. toctree::

           feeding
           hours

        We like feeding them.
    """)  # fmt: skip
    assert stale(review) == [("docs/index.rst", 3)]


def test_a_class_after_a_tag_in_a_call_of_jquery(repo):
    check_whole_review(repo, """
        #- page.html
        - <div class="price-tag"></div>
        + <div></div>
        #- cart.js
        jQuery("div.price-tag").hide();  // affected: still selects `.price-tag`
    """)  # fmt: skip


def test_a_dropped_table_after_a_quoted_schema(repo):
    check_whole_review(repo, """
        #- migrations/2/migration.sql
        + DROP TABLE "zoo_data"."coupons";
        + ALTER TABLE "zoo_data"."users" DROP COLUMN "nickname";
        #- people.py
        run("SELECT nickname FROM users")       # affected: still names `users.nickname`
        #- reports.py
        run("SELECT 1 FROM coupons")            # affected: still names `coupons`
        #- grants.sql
        GRANT USAGE ON SCHEMA zoo_data TO web;
    """)  # fmt: skip


def test_a_marker_covers_its_own_line_and_the_next_only_if_it_stands_alone(repo):
    review = check_whole_review(repo, """
        #- conf.py
        import os
        - print(os.environ["ZOO_A"], os.environ["ZOO_B"], os.environ["ZOO_C"], os.environ["ZOO_D"])
        #- compose.yaml
        environment:
          # reviewbot: ignore
          ZOO_A: 1                          # affected
          ZOO_B: 1  # reviewbot: ignore     # affected
          ZOO_C: 1                          # affected
          ZOO_D: 1  # reviewbot: ignored    # affected
    """)  # fmt: skip
    assert {finding.line for finding in review.findings if finding.suppressed} == {3, 4}


def test_imports_that_are_gone_are_listed_by_name_whatever_the_hash_seed(repo):
    names = ["delete", "get", "head", "options", "patch", "post", "put"]
    loads = "".join(f'import_string("zoo.views.{name}")  # breaks\n' for name in names)
    views = f"#- zoo/__init__.py\n#- zoo/views.py\n- from requests import {', '.join(names)}\nPAGE = 1\n"
    review = check_whole_review(repo, f"{views}#- fetch.py\n{loads}")
    listed = [change.symbol for change in review.changes if change.symbol_kind == "import"]
    assert listed == [f"zoo/views.py::{name}" for name in names]


def test_an_id_is_kept_by_the_field_of_a_form_that_makes_it(repo):
    check_whole_review(repo, """
        #- templates/edit.html
        <label for="id_born">Born</label>
        - <input id="id_born" name="born">
        + {{ form.born }}
        #- static/edit.js
        document.getElementById("id_died").focus()      // affected [leftover-name]
        #- templates/end.html
        - <input id="id_died" name="died">
        + {{ form.ended }}
    """)  # fmt: skip


def test_names_that_went_in_the_same_way_share_a_comment(repo):
    review = check_whole_review(repo, """
        #- conf.py
        import os
        - USER, KEY = os.getenv("ZOO_MAIL_USER"), os.getenv("ZOO_MAIL_KEY")
        #- .env.example
        ZOO_MAIL_USER=keeper        # affected
        ZOO_MAIL_KEY=               # affected
    """)  # fmt: skip
    [impact] = worth_a_comment(review)
    assert {finding.line for finding in impact.shown} == {1, 2}
