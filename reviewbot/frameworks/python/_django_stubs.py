"""The parts of Django's API that carry a model from one expression to the next."""

_CHAINED = """all alias annotate complex_filter difference distinct exclude extra filter intersection none only defer
    order_by prefetch_related reverse select_for_update select_related union using""".split()  # noqa: SIM905
_UNTYPED = """aggregate aaggregate bulk_update contains count acount dates datetimes delete adelete exists aexists
    explain raw update aupdate""".split()  # noqa: SIM905
_ONE = ["get", "create", "earliest", "latest"]
_OF_MODELS = """asave adelete arefresh_from_db clean clean_fields delete full_clean get_deferred_fields
    refresh_from_db save save_base serializable_value validate_constraints validate_unique""".split()  # noqa: SIM905


def _methods(names: list[str], result: str = "", prefix: str = "") -> str:
    returns = f" -> {result}" if result else ""
    return "".join(f"    {prefix}def {name}(self, *args, **kwargs){returns}: ...\n" for name in names)


def _queries(chained: str) -> str:
    return (
        "    model: type[M]\n"
        + _methods(["__model__", "__rows__", *_ONE], "M")
        + _methods([f"a{name}" for name in _ONE], "M", "async ")
        + _methods(["first", "last"], "M | None")
        + _methods(["get_or_create", "update_or_create"], "tuple[M, bool]")
        + _methods(["bulk_create"], "list[M]")
        + _methods(["in_bulk"], "dict[object, M]")
        + _methods(["iterator"], "Iterator[M]")
        + _methods(["values", "values_list"], "_Values[M]")
        + _methods(_CHAINED, chained)
        + _methods(_UNTYPED)
    )


STUBS = {
    "django.db.models.pyi": f"""
from typing import AsyncIterator, Iterable, Iterator, Self

@__extensible
class Model:
    objects: Manager[Self]
    _default_manager: Manager[Self]
    @classmethod
    def __model__(cls, *guards) -> Self: ...
{_methods(_OF_MODELS)}
@__extensible
class QuerySet[M](Iterable[M]):
    def __iter__(self) -> Iterator[M]: ...
    def __aiter__(self) -> AsyncIterator[M]: ...
    def __getitem__(self, index) -> M: ...
{_queries("Self")}
@__extensible
class Manager[M]:
{_queries("QuerySet[M]")}{_methods(["get_queryset"], "QuerySet[M]")}{_methods(["add", "clear", "remove", "set"])}\
{_methods(["__call__"], "Self")}
@__extensible
class _Values[M]:
{_methods(["__model__", "__rows__"], "M")}{_methods([*_CHAINED, "values", "values_list"], "Self")}\\
{_methods([*_UNTYPED, *_ONE, "first", "last", "iterator"])}
""",
    "django.db.models.query.pyi": "from django.db.models import QuerySet\n",
    "django.db.models.manager.pyi": "from django.db.models import Manager\n",
    "django.contrib.auth.models.pyi": """
from django.db.models import Model

class User(Model): ...
class Group(Model): ...
""",
    "django.shortcuts.pyi": """
from django.db.models import Manager, QuerySet

def get_object_or_404[M](source: type[M] | QuerySet[M] | Manager[M], *args, **kwargs) -> M: ...
def get_list_or_404[M](source: type[M] | QuerySet[M] | Manager[M], *args, **kwargs) -> list[M]: ...
""",
}
