import pytest

from tests.support.reviews import check_review


def test_a_model_is_constructed_from_its_own_and_inherited_fields():
    check_review("""
        #- base.py
        from pydantic import BaseModel
        class Model(BaseModel): ...
        #- schema.py
        from base import Model
        class Ticket(Model):
        -     holder: str
        +     owner: str
        -     note: str = ""
        class Pass(Ticket): ...
        class Own(Ticket):
            def __init__(self, **given): ...
        #- sales.py
        from schema import Own, Pass, Ticket
        Pass(holder="a")  # breaks [missing-argument]: `owner`
        Ticket(**given)
        def make(kind: type[Ticket]): kind(holder="a")
        Own(holder="a")  # nothing
        Ticket.model_validate({}).note  # breaks [missing-member]
    """)


@pytest.mark.parametrize(
    ("added", "verdict"),
    [
        ("day: str = Field(min_length=1)", "breaks [missing-argument]"),
        ("day: str = Field(..., alias='on')", "breaks [missing-argument]: `on`"),
        ("day: Annotated[str, Field(min_length=1)]", "breaks [missing-argument]"),
        ("day: list[str | None]", "breaks [missing-argument]"),
        ("day: str | None", "likely [missing-argument]"),
        ("day: Day", "likely [missing-argument]"),
        ("day: str = Field(default_factory=str)", "nothing"),
        ("day: Annotated[str, Field(default='')]", "nothing"),
        ("day: str = Field(alias='holder')", "nothing"),
        ("day: ClassVar[str]", "nothing"),
        ("_day: str", "nothing"),
    ],
)
def test_which_new_fields_are_required(added, verdict):
    check_review(f"""
        #- schema.py
        from typing import Annotated, ClassVar
        from pydantic import BaseModel, Field
        Day = Annotated[str, Field(default="")]
        class Ticket(BaseModel):
            holder: str = ""
        +     {added}
        #- sales.py
        from schema import Ticket
        Ticket(holder="a")  # {verdict}
    """)


@pytest.mark.parametrize(
    ("config", "lost", "aliased"),
    [
        ("pass", "likely [unknown-keyword]", "breaks [missing-argument]"),
        ("model_config = ConfigDict(extra='forbid')", "breaks [unknown-keyword]", "breaks [missing-argument]"),
        ("model_config = {'extra': 'allow', 'populate_by_name': True}", "nothing", "nothing"),
        ("class Config:\n                allow_population_by_field_name = True", "likely", "nothing"),
        ("model_config = shared()", "nothing", "nothing"),
        ("@model_validator(mode='before')\n            def fill(cls, data): ...", "likely", "likely"),
    ],
)
def test_config_decides_what_becomes_of_other_keywords(config, lost, aliased):
    check_review(f"""
        #- schema.py
        from pydantic import BaseModel, ConfigDict, Field, model_validator
        class Model(BaseModel):
            {config}
        class Ticket(Model):
            day: str = ""
        -     note: str = ""
        class Pass(Model):
        -     holder: str = Field()
        +     holder: str = Field(alias="owner")
        #- sales.py
        from schema import Pass, Ticket
        Ticket(note="a")  # {lost}
        Pass(holder="a")  # {aliased}
    """)


def test_settings_may_come_from_the_environment():
    check_review("""
        #- config.py
        from pydantic_settings import BaseSettings
        class Settings(BaseSettings):
        -     url: str
        +     database: str
        #- app.py
        from config import Settings
        settings = Settings(_env_file=None)  # nothing
        settings.url  # breaks [missing-member]
        Settings(url="a")  # likely [unknown-keyword]
    """)
