from tests.support.reviews import check_review


def test_a_lost_column_is_found_in_constructors_queries_and_strings():
    check_review("""
        #- base.py
        from sqlalchemy.orm import declarative_base
        Base = declarative_base()
        #- models.py
        from sqlalchemy import Column, ForeignKey
        from sqlalchemy.orm import Mapped, relationship
        from base import Base
        class Pen(Base):
            __tablename__ = "pens"
        -     code = Column()
        -     animals = relationship("Animal")
        +     size = Column()
        #- animals.py
        from sqlalchemy.orm import Mapped, relationship
        from models import Base, Pen
        class Animal(Base):
            pen_code = Column(ForeignKey("pens.code"))  # breaks [missing-member]
            pen: Mapped["Pen"] = relationship(back_populates="animals")  # breaks [missing-member]
            others = relationship("Pen", order_by="desc(Pen.code)")  # breaks [missing-member]
        #- use.py
        from sqlalchemy import select
        from animals import Animal
        from models import Pen
        Pen(code=1)  # breaks [unknown-keyword]
        Pen()  # nothing
        select(Pen).where(1).filter_by(code=1)  # breaks [missing-member]
        session.query(Pen).first().code  # breaks [missing-member]
        Animal().pen.code  # likely [missing-member]
        + Animal.pen.has(1)
        select(Pen).join(Animal).filter_by(code=1)  # nothing
    """)


def test_a_backref_keeps_a_keyword():
    check_review("""
        #- models.py
        from sqlalchemy.orm import DeclarativeBase, relationship
        class Base(DeclarativeBase): ...
        class Pen(Base):
        -     animals = relationship("Animal")
        +     animals = relationship("Animal", backref="pen")
        class Animal(Base):
            __tablename__ = "animals"
        -     pen = relationship(Pen)
        #- use.py
        from models import Animal
        Animal(pen=1)  # nothing
    """)


def test_strings_name_tables_and_models_but_not_in_migrations():
    check_review("""
        #- pens.py
        from sqlalchemy import Column
        - class Pen(Base):
        + class Cage(Base):
        -     __tablename__ = "pens"
        +     __tablename__ = "cages"
            id = Column()
        #- animals.py
        from sqlalchemy import Column, ForeignKey, orm
        class Animal(Base):
            pen_id = Column(ForeignKey("pens.id"))  # likely [lost-key]
            pen = orm.relationship("Pen")  # likely [lost-key]
        #- versions/first.py
        import sqlalchemy as sa
        from alembic import op
        sa.ForeignKey("pens.id")  # unresolved
    """)


def test_a_foreign_key_names_a_column_and_not_its_attribute():
    check_review("""
        #- pens.py
        from sqlalchemy.orm import DeclarativeBase, mapped_column
        class Pen(DeclarativeBase):
            __tablename__ = "pens"
        -     code = mapped_column()
        +     number = mapped_column("code")
        #- animals.py
        from sqlalchemy import ForeignKey
        from pens import Pen
        ForeignKey("pens.code")
        Pen.code  # breaks [missing-member]
    """)


def test_setting_attributes_by_name_supplies_no_column():
    check_review("""
        #- pens.py
        from sqlalchemy.orm import DeclarativeBase, mapped_column
        class Pen(DeclarativeBase):
            shown = ["code"]
        -     code = mapped_column()
            def put(self, name): setattr(self, name, 1)
        class Gate(DeclarativeBase):
            code = mapped_column()
        #- use.py
        from pens import Pen
        select(Pen).filter_by(code=1)  # likely [missing-member]
    """)


def test_flask_names_a_table_after_its_class():
    check_review("""
        #- pens.py
        from zoo import db
        class HTTPLog(db.Model):
        -     __tablename__ = "http_log"
            id = db.Column()
        - class PenKeeper(db.Model):
        + class Keeper(db.Model):
            id = db.Column()
        #- animals.py
        from zoo import db
        class Animal(db.Model):
            log_id = db.Column(db.ForeignKey("http_log.id"))
            keeper_id = db.Column(db.ForeignKey("pen_keeper.id"))  # likely [lost-key]
    """)
