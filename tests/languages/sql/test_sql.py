import pytest

from reviewbot.languages.sql import LANGUAGES
from tests.support.calls import check_calls

SQL = LANGUAGES["sql"]


def facts_of(text):
    source = text.encode()
    return SQL.extract(SQL.parse(source), source)


def uses(text):
    facts = facts_of(text)
    expressions = [facts.expressions[site.expression] for site in facts.sites]
    return [
        f"{facts.expressions[each.callee].name}()" if hasattr(each, "callee") else each.name for each in expressions
    ]


def test_uses_in_other_files_are_edges():
    files = """
        #- schema.sql
        CREATE TABLE IF NOT EXISTS shop."orders" (id int);
        create function total(id int) returns int as $$ select 1 $$ language sql;
        #- report.sql
    """.rstrip(" ")
    check_calls(files + "        select total(id) from orders; -- -> ?schema.sql::total\n")
    check_calls(files + "        select total(id) from orders; -- -> ?schema.sql::orders\n", "REFERENCES")


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ('SELECT a, b FROM Shop.A x, "B" AS y LEFT JOIN `c` ON x.id = y.id, [dbo].[d] WHERE e IN (f, g)', "a b c d"),
        ("select * from (select * from a) x, b order by c, d", "a b"),
        ("insert into a (x, y) select f(x) from g(1)", "a f() g()"),
        ("update only a set x = 1, y = 2 from b", "a b"),
        ("insert into a values (1) on conflict (id) do update set x = 1", "a conflict()"),
        ("alter table if exists a add foreign key (x) references b (id)", "a b"),
        ("create unique index i on a (x)", "a"),
        ("create trigger t before update on a for each row execute function f()", "a f()"),
        ("create view v as select * from a join b on x = y", "a b"),
        ("with recent (id) as (select 1 from a), old as (select 1) select * from recent, old, s.old", "a old"),
        ("select extract(year from day), x is distinct from y from a", "extract() a"),
        ("select 'it''s from a', 'c:\\' /* from b */ from c -- join d", "c"),
        ("exec dbo.Refresh; call tidy(1)", "refresh() tidy()"),
    ],
)
def test_the_names_that_a_statement_uses(statement, expected):
    assert uses(statement) == expected.split()


@pytest.mark.parametrize(
    "routine",
    [
        "create or replace function f() returns void as $b$ begin\ndelete from a; create table t (x int); end $b$;",
        "delimiter //\ncreate definer=`u`@`h` procedure f() begin if 1 then select 1; end if; delete from a; end//\n"
        "delimiter ;",
        "CREATE PROC [dbo].[F] AS BEGIN\nBEGIN TRAN; SELECT CASE WHEN 1=1 THEN 1 END; DELETE FROM A; END\nGO",
    ],
)
def test_a_routine_holds_its_body_in_any_dialect(routine):
    facts = facts_of(f"{routine}\nselect * from b;\ncreate materialized view v as select 1;")
    owners = {
        facts.expressions[site.expression].name: facts.definitions[site.owner].name
        for site in facts.sites
        if hasattr(facts.expressions[site.expression], "name")
    }
    assert [each.name for each in facts.definitions[1:]] == ["f", "v"]
    assert (owners["a"], owners["b"], facts.errors) == ("f", "<module>", [])


def test_a_half_typed_file_still_gives_facts():
    text = "create table a (x int); with r (x) as (select 1) select 'a' from [b]; create function f() as $$ begin end"
    assert {len(facts_of(text[:end]).definitions) for end in range(len(text))} == {1, 2, 3}
