import { expect, test } from 'vitest';
import { outline, readModels } from '../source.test-support.js';

const preamble = `
import datetime as dt
import enum, typing as t
from decimal import Decimal
from enum import Enum, IntEnum, StrEnum, auto
from typing import *
from uuid import UUID
from phonenumbers import Phone
from pydantic import BaseModel, EmailStr, Field, RootModel, conlist, constr

class Stop(BaseModel):
    name: str
class State(str, Enum):
    """Where a trip stands."""
    OPEN = "open"
    CLOSED = 'closed'
    def label(self): ...
class Rank(IntEnum):
    HIGH = 10
    LOW = -1
class Mode(StrEnum):
    CAR = auto()
    BUS = auto()
class Counted(enum.Enum):
    ONE = auto()
class Slug(str): ...
class Stops(RootModel[list[Stop]]): ...

T = TypeVar("T")
class Listed(Protocol[T]): ...
class Route(Sequence[Stop]): ...
Key = NewType("Key", int)
Name: TypeAlias = Annotated[str, Field(max_length=9)]
Tree = list["Tree"]
type MaybeName = Name | None
`;

const read = async (annotation) => {
  const { Trip } = await readModels({ 'a.py': `${preamble}\nclass Trip(BaseModel):\n    value: ${annotation}\n` });
  return outline(Trip).value?.replace(', required', '');
};

test.each([
  ['str', 'string'],
  ['UUID', 'string'],
  ['EmailStr', 'string'],
  ['constr(min_length=1)', 'string'],
  ['Slug', 'string'],
  ['Name', 'string'],
  ['float', 'number'],
  ['Key', 'number'],
  ['bool', 'boolean'],
  ['bytes', 'bytes'],
  ['dt.datetime', 'datetime'],
  ['Decimal', 'decimal'],
  ['dict[str, Any]', 'object'],
  ['Stop', 'Stop'],
  ['"Stop"', 'Stop'],
  ['Self', 'Trip'],
  ['list[str]', 'string[]'],
  ['t.List["Stop"]', 'Stop[]'],
  ['set[int | str]', '(number | string)[]'],
  ['tuple[int, ...]', 'number[]'],
  ['conlist(int, min_length=1)', 'number[]'],
  ['list', 'any[]'],
  ['list[T]', 'T[]'],
  ['Union[int, str]', 'number | string'],
  ['Annotated[int, Field(gt=0), "seats"]', 'number'],
  ['Literal["b", "a"]', "'a' | 'b'"],
  ['Literal[1, -2]', '-2 | 1'],
  ['Literal[State.OPEN]', "'open'"],
  ['Literal[True]', 'boolean'],
  ['State', "'closed' | 'open'"],
  ['Rank', '-1 | 10'],
  ['Mode', "'bus' | 'car'"],
])('%s is %s and never None', async (annotation, type) => {
  expect(await read(annotation)).toBe(`${type}, not null`);
});

test.each([
  ['Optional[str]', 'string'],
  ['str | None', 'string'],
  ['None | list[str]', 'string[]'],
  ['list[str] | None', 'string[]'],
  ['dt.date | int | None', 'datetime | number'],
  ['t.Union[str, None]', 'string'],
  ['"Stop | None"', 'Stop'],
  ['Optional["list[Stop]"]', 'Stop[]'],
  ['Annotated[str | None, Field(max_length=3)]', 'string'],
  ['Literal["a", None]', "'a'"],
  ['MaybeName', 'string'],
  ['(\n        str  # a remark\n        | None\n    )', 'string'],
  ['Phone | None', 'unknown Phone | None'],
])('%s is %s or None', async (annotation, type) => {
  expect(await read(annotation)).toBe(`${type}, nullable`);
});

test.each(['Any', 'T', 'Phone', 'Stops', 'Listed[str]', 'Route'])('nothing is claimed of %s', async (annotation) => {
  expect(await read(annotation)).toBe(`unknown ${annotation}`);
});

test('an enum whose values are computed has no known values', async () => {
  expect(await read('Counted')).toBe('unknown Counted, not null');
});

test('an alias that holds itself is read to an end', async () => {
  expect(await read('Tree')).toBe('Tree[], not null');
});
