import { describe, expect, test } from 'vitest';
import { outline, readModels, savedForms } from '../source.test-support.js';

const read = (text, paths) => readModels({ 'models.py': text }, paths);
const names = (model) => model.fields.map(({ name }) => name);
const pydantic = 'from pydantic import BaseModel\n';

describe('fields', () => {
  test('a Pydantic field with a default is neither required nor optional', async () => {
    const { Trip } = await read(`
from typing import Annotated
from pydantic import BaseModel, Field
class Trip(BaseModel):
    a: int
    b: int = ...
    c: int = Field(..., gt=0)
    d: int = Field(gt=0)
    e: int | None
    f: int = 1
    g: int = Field(1)
    h: list[int] = Field(default_factory=list)
    i: Annotated[int, Field(default=1)]
    j: int | None = None
`);
    const required = 'number, required, not null';
    expect(outline(Trip)).toEqual({
      ...{ a: required, b: required, c: required, d: required, e: 'number, required, nullable' },
      ...{ f: 'number, not null', g: 'number, not null', h: 'number[], not null', i: 'number, not null' },
      j: 'number, nullable',
    });
  });

  test('a field that has None for its default may be None, whatever its annotation says', async () => {
    const { Trip } = await read(`
from pydantic import BaseModel, Field
class Trip(BaseModel):
    a: int = None
    b: int = Field(default=None)
`);
    expect(outline(Trip)).toEqual({ a: 'number', b: 'number' });
  });

  test('aliases are other names of a field', async () => {
    const { Trip } = await read(`
from typing import Annotated
import pydantic as p
class Trip(p.BaseModel):
    from_: str = p.Field(alias="from")
    to: Annotated[str, p.Field(serialization_alias="goal", validation_alias=p.AliasChoices("to", "end"))]
`);
    expect(Trip.fields.map(({ aliases }) => aliases)).toEqual([['from'], ['end', 'goal']]);
  });

  test("aliases are found in a project's own function around Field", async () => {
    const { Trip } = await read(`
from pydantic import AliasChoices, BaseModel, Field
def Stamp(*args, **options):
    options["validation_alias"] = AliasChoices("at", "when")
    return Field(*args, serialization_alias="time", **options)
class Trip(BaseModel):
    stamp: int = Stamp(alias="moment")
`);
    expect(Trip.fields[0].aliases).toEqual(['at', 'when', 'time', 'moment']);
  });

  test('settings, constants, private names and methods are no fields, and a property is incidental', async () => {
    const { Trip } = await read(`
from typing import ClassVar
from pydantic import BaseModel, ConfigDict, computed_field
class Trip(BaseModel):
    """fake: int"""
    model_config: ConfigDict = ConfigDict(frozen=True)
    LIMIT = 3
    kind: ClassVar[str] = "trip"
    _cache: dict
    id: int
    class Config:
        title: str = "x"
    def length(self) -> int:
        local: int = 1
    @computed_field
    @property
    def price(self) -> float: ...
`);
    expect(outline(Trip)).toEqual({ id: 'number, required, not null', price: 'number, not null, incidental' });
  });

  test('a SQLModel table has its keys, columns and relationships', async () => {
    const { Trip } = await read(`
from typing import Optional
from sqlmodel import Column, Field, Relationship, SQLModel, Text
class Trip(SQLModel, table=True):
    __tablename__ = "journeys"
    id: int | None = Field(default=None, primary_key=True)
    note: str = Field(sa_column=Column("remark", Text, nullable=True))
    driver_id: int = Field(foreign_key="driver.id")
    driver: Optional["Driver"] = Relationship(back_populates="trips")
class Driver(SQLModel, table=True):
    name: str
`);
    expect(Trip.aliases).toEqual(['journeys']);
    expect(outline(Trip)).toEqual({
      id: 'number',
      note: 'string, nullable, also remark',
      driver_id: 'number, required, not null',
      driver: 'Driver, nullable, incidental',
    });
  });

  test('SQLAlchemy columns are read with and without annotations', async () => {
    const { Trip } = await read(`
import sqlalchemy as sa
from sqlalchemy.orm import Mapped, declarative_base, mapped_column, relationship
Base = declarative_base()
class Trip(Base):
    id = sa.Column(sa.Integer, primary_key=True)
    note = sa.Column(sa.String(80))
    state = sa.Column(sa.Enum("open", "closed", name="state"), nullable=False)
    driver_id = sa.Column(sa.ForeignKey("driver.id"))
    seats: Mapped[int] = mapped_column(server_default="1")
    left: Mapped[str | None]
    stops = relationship("Stop")
`);
    expect(outline(Trip)).toEqual({
      id: 'number, required, not null',
      note: 'string, nullable',
      state: "'closed' | 'open', required, not null",
      driver_id: 'unknown sa.ForeignKey("driver.id"), nullable',
      seats: 'number, not null',
      left: 'string, nullable',
      stops: 'unknown, incidental',
    });
  });

  test('a dataclass has no field for what only its constructor takes', async () => {
    const { Trip } = await read(`
import dataclasses
from dataclasses import KW_ONLY, InitVar, field
@dataclasses.dataclass(
    frozen=True,
)
class Trip:
    id: int = field(repr=False)
    _: KW_ONLY
    secret: InitVar[str]
    tags: list[str] = field(default_factory=list)
`);
    expect(Trip.line).toBe(7);
    expect(outline(Trip)).toEqual({ id: 'number, required, not null', tags: 'string[], not null' });
  });

  test('a TypedDict says which keys may be left out', async () => {
    const { Trip } = await read(`
from typing import NotRequired, Required, TypedDict
class Base(TypedDict):
    a: int
    b: NotRequired[int]
class Trip(Base, total=False):
    c: int
    d: Required[int]
`);
    expect(Trip.fields.map(({ optional }) => optional)).toEqual([false, true, true, false]);
  });
});

describe('classes', () => {
  test('enums, errors, services and classes in comments or strings are no models', async () => {
    const models = await read(`${pydantic}import enum
class State(enum.Enum):
    OPEN: str = "open"
class Refused(ValueError):
    code: int
class Planner:
    def plan(self): ...
EXAMPLE = """
class Quoted(BaseModel):
    id: int
"""
class Trip(BaseModel): id: int; to: str
`);
    expect(Object.keys(models)).toEqual(['Trip']);
    expect(names(models.Trip)).toEqual(['id', 'to']);
  });

  test('a field is overridden in the order in which Python looks it up', async () => {
    const { Trip } = await read(`${pydantic}
class Top(BaseModel):
    a: str
    b: str
class Left(Top):
    c: int
class Right(Top):
    a: int
    c: str
class Trip(Left, Right):
    b: bool
`);
    expect(Trip.fields.map(({ name, type }) => `${name} ${type.kind}`)).toEqual(['a number', 'b boolean', 'c number']);
  });

  test('a generic class is a model, in the old syntax and the new', async () => {
    const { Old, New, Defaulted } = await read(`${pydantic}from typing import Generic, TypeVar
T = TypeVar("T")
class Old(BaseModel, Generic[T]):
    item: T
class New[U](Old[U]):
    next: U
class Defaulted[U = int](BaseModel):
    item: U
`);
    expect([Old, New, Defaulted].map(outline)).toEqual([
      { item: 'unknown T, required' },
      { item: 'unknown T, required', next: 'unknown U, required' },
      { item: 'unknown U, required' },
    ]);
  });

  test('a path leads into an envelope, and a wrong one is named', async () => {
    const text = `${pydantic}
class Reply(BaseModel):
    class Trip(BaseModel):
        id: int
    trip: Trip | None
class Page(BaseModel):
    size: int
`;
    const { Reply, Page } = await read(text, { Reply: ['trip'], Page: ['size'] });
    expect(names(Reply)).toEqual(['id']);
    expect(Page.unresolved).toBe('Page has no object at "size". Correct the path in model_names.');
  });

  const saved = 'class Trip:\n    # café\n    id: int\n\nclass Stop(Trip):\n    note: str | None\n';
  test.each(savedForms(saved))('a file saved with %s reads the same', async (_, content) => {
    const models = await read(content);
    expect(models).toEqual(await read(saved));
    expect([models.Stop.line, ...models.Stop.fields.map(({ line }) => line)]).toEqual([5, 3, 6]);
  });
});

describe('imports', () => {
  const base = `${pydantic}class Base(BaseModel):\n    id: int\n`;

  test.each([
    ['from app.core.base import Base', 'Base'],
    ['from ..core.base import Base as Parent', 'Parent'],
    ['from app.core import Base', 'Base'],
    ['from app.core import *', 'Base'],
    ['from ..core import base', 'base.Base'],
    ['import app.core.base', 'app.core.base.Base'],
    ['import app.core.base as b', 'b.Base'],
    ['from app.core.base import Base as Trip', 'Trip'],
    ['try:\n    from app.core import Base\nexcept ImportError:\n    Base = object', 'Base'],
  ])('a base is found through %j', async (statement, parent) => {
    const { Trip } = await readModels({
      'api/src/app/__init__.py': '',
      'api/src/app/core/__init__.py': 'from .base import (\n    Base,\n)\n',
      'api/src/app/core/base.py': base,
      'api/src/app/trips/models.py': `${statement}\nclass Trip(${parent}):\n    to: str\n`,
    });
    expect(Trip.fields.map(({ name, file }) => `${name} ${file}`)).toEqual([
      'id api/src/app/core/base.py',
      'to api/src/app/trips/models.py',
    ]);
  });

  test('a package may import its own module by name', async () => {
    const { Trip } = await readModels({
      'app/__init__.py': 'from . import base\n',
      'app/base.py': base,
      'main.py': 'import app\nclass Trip(app.base.Base):\n    to: str\n',
    });
    expect(names(Trip)).toEqual(['id', 'to']);
  });

  test('of two packages with one name, the nearer is meant', async () => {
    const { Trip } = await readModels({
      'billing/app/base.py': base.replace('id', 'invoice'),
      'trips/app/base.py': base,
      'trips/app/models.py': 'from app.base import Base\nclass Trip(Base):\n    to: str\n',
    });
    expect(names(Trip)).toEqual(['id', 'to']);
  });

  test('modules may import each other for their annotations', async () => {
    const module = (own, other) => `from __future__ import annotations
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from .${other.toLowerCase()} import ${other}
class ${own}:
    other: ${other} | None
`;
    const { Trip } = await readModels({ 'trip.py': module('Trip', 'Stop'), 'stop.py': module('Stop', 'Trip') });
    expect(outline(Trip)).toEqual({ other: 'Stop, required, nullable' });
  });
});

describe('what cannot be known', () => {
  test.each([
    ['a library that is not known', 'from users import Base', 'Base'],
    ['a file that is not in scope', 'from .base import Base', 'Base'],
    ['a name that is not imported', '', 'Base'],
    ['a call', 'def partial(model): ...', 'partial(int)'],
  ])('a base from %s leaves the model and its heirs unresolved', async (_, statement, parent) => {
    const { Trip, Tour } = await read(
      `${statement}\nclass Trip(${parent}):\n    to: str\nclass Tour(Trip):\n    a: int`,
    );
    expect(outline(Trip)).toContain(`models.py:2 Trip extends ${parent}, whose fields are not known.`);
    expect(outline(Tour)).toBe(outline(Trip));
  });

  test('classes that extend each other are unresolved', async () => {
    const { Trip } = await read('class Trip(Tour):\n    a: int\nclass Tour(Trip):\n    b: int\n');
    expect(outline(Trip)).toBe('models.py:1 Trip extends itself.');
  });

  test.each([
    ['a missing colon', 'class Trip(object)\n    id: int\n    to: str\n'],
    ['an open bracket', 'class Trip:\n    id: list[int\n    to: str\n'],
    ['an open call', 'class Trip:\n    id: int = f(\n    to: str\n'],
    ['an open docstring', 'class Trip:\n    id: int\n    """Where to.\n    to: str\n'],
    ['a field without its colon', 'class Trip:\n    id: int\n    to str\n'],
    ['a field without its type', 'class Trip:\n    id:\n    to: str\n'],
    ['a field indented too little', 'class Trip:\n    id: int\n  to: str\n'],
    ['a body that is not indented', 'class Trip:\nid: int\nto: str\n'],
    ['a merge conflict', 'class Trip:\n    id: int\n<<<<<<< HEAD\n    to: str\n=======\n    at: str\n>>>>>>> main\n'],
  ])('%s leaves the model unresolved', async (_, text) => {
    expect(outline((await read(text)).Trip)).toMatch(/^models.py:\d has a syntax error. Fix it and run again.$/);
  });

  test('a syntax error in a function elsewhere in the file does not concern the model', async () => {
    const { Trip } = await read('class Trip:\n    id: int\n\ndef plan():\n    return 1 +* 2 3\n');
    expect(names(Trip)).toEqual(['id']);
  });

  test.each([
    ['base', 'class Trip(Other):\n    to: str', 'class Other:\n    id: list[int\n'],
    ['base beyond recognition', 'class Trip(Other):\n    to: str', 'clas Other:\n    id: int\n'],
    ['enum', 'class Trip:\n    to: list[Other] | None', 'import enum\nclass Other(enum.Enum):\n    A = "a" "\n'],
    ['alias', 'class Trip:\n    to: Other', 'Other = list[int\n'],
  ])('a broken %s in another file is named as the cause', async (_, model, other) => {
    const { Trip } = await readModels({ 'a.py': `from b import Other\n${model}\n`, 'b.py': other });
    expect(outline(Trip)).toMatch(/^b.py:\d has a syntax error/);
  });
});
