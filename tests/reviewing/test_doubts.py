"""A construct that is not understood turns a proof into a doubt.

Each family is one use, the code that it was written for, the rewrites that break it, and the rewrites that look like
those and still run. A rewrite replaces the family's main file, and may add others after a line `#- path`.
"""

# ruff: noqa: E501 (a program to a line keeps the tables readable)

from textwrap import dedent
from typing import NamedTuple

import pytest

from tests.support.memory import split_files
from tests.support.reviews import analyse_texts


class Family(NamedTuple):
    path: str
    before: str
    others: dict[str, str]
    broken: dict[str, str]
    valid: dict[str, str]

    def files(self, text):
        return self.others | split_files(f"#- {self.path}\n{dedent(text)}\n")


DISK = "class Disk:\n    def read(self): return 1\n"
ABSTRACT = "from abc import ABC, abstractmethod\nclass Shape(ABC):\n    @property\n    @abstractmethod\n    def width(self): ...\n"
PROPERTY = "class Box:\n    @property\n    def size(self): return 1\n"
CARGO = {"Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n'}
INNER = "pub struct Inner { pub host: u8 }\nimpl Inner { pub fn port(&self) -> u8 { 1 } }\n"
DEREF = "impl std::ops::Deref for Conn { type Target = Inner; fn deref(&self) -> &Inner { &self.0 } }\n"
PARTS = "export interface Part { kind: string }\nexport interface Label extends Part { text: string }\n"

FAMILIES = {
    "python-member": Family(
        "lib.py",
        "class Store:\n    def open(self): pass\n    def read(self): return 1",
        {"use.py": "from lib import Store\nstore = Store()\nstore.open()\nstore.read()\n"},
        broken={
            "removed": "class Store:\n    def open(self): pass",
            "self-is-only-read": "def show(it): return it.open\nclass Store:\n    def open(self): show(self)",
            "self-is-stored": "ALL = []\nclass Store:\n    def __init__(self): ALL.append(self)\n    def open(self): pass",
            "decorator-only-registers": "ALL = []\ndef keep(cls):\n    ALL.append(cls)\n    return cls\n@keep\nclass Store:\n    def open(self): pass",
            "new-makes-its-own": "class Store:\n    def __new__(cls):\n        made = super().__new__(cls)\n        return made\n    def open(self): pass",
            "re-exported-final": "from compat import final\n@final\nclass Store:\n    def open(self): pass\n#- compat.py\nfrom typing import final",
            "hook-for-subclasses": "class Store:\n    def __init_subclass__(cls): setattr(cls, 'a' + 'b', 1)\n    def open(self): pass\n    def read(self, size): pass",
            "another-member-patched": "from unittest import mock\nclass Store:\n    def __init__(self): mock.patch.object(self, 'open')\n    def open(self): pass",
            "ordinary-special-method": "class Store:\n    def __len__(self): return 0\n    def open(self): pass",
        },
        valid={
            "new": DISK + "    def open(self): pass\nclass Store:\n    def __new__(cls): return Disk()\n    def open(self): pass",
            "inherited-new": DISK + "    def open(self): pass\nclass Front:\n    def __new__(cls): return object.__new__(Disk)\nclass Store(Front):\n    def open(self): pass",
            "new-through-super": DISK + "    def open(self): pass\nclass Store:\n    def __new__(cls): return super().__new__(Disk)\n    def open(self): pass",
            "new-rebinds-its-class": DISK + "    def open(self): pass\nclass Store:\n    def __new__(cls):\n        cls = Disk\n        return object.__new__(cls)\n    def open(self): pass",
            "assigned-new": DISK + "    def open(self): pass\nclass Store:\n    def open(self): pass\nStore.__new__ = lambda cls: Disk()",
            "class-switch": DISK + "class Store:\n    def open(self): self.__class__ = Disk",
            "class-switch-by-setattr": DISK + "class Store:\n    def open(self): object.__setattr__(self, '__class__', Disk)",
            "class-switch-in-helper": DISK + "def become(it, kind): it.__class__ = kind\nclass Store:\n    def open(self): become(self, Disk)",
            "bases-switch": DISK + "class Root: pass\nclass Store(Root):\n    def open(self): pass\nStore.__bases__ = (Disk,)",
            "decorator": "def readable(cls):\n    setattr(cls, 'read', lambda self: 1)\n    return cls\n@readable\nclass Store:\n    def open(self): pass",
            "loop": "class Store:\n    def open(self): pass\ndef fill():\n    for name in ['read']:\n        setattr(Store, name, lambda self: 1)\nfill()",
            "helper-elsewhere": "from tools import fill\nclass Store:\n    def open(self): fill(self)\n#- tools.py\ndef fill(target):\n    target.__dict__['read'] = int",
            "dict-item": "class Store:\n    def open(self): self.__dict__['read'] = int",
            "init-subclass": "class Root:\n    def __init_subclass__(cls): setattr(cls, 're' + 'ad', int)\nclass Store(Root):\n    def open(self): pass",
            "set-name": "class Adds:\n    def __set_name__(self, owner, name): setattr(owner, 'read', int)\nclass Store:\n    extra = Adds()\n    def open(self): pass",
            "descriptor": "class Lazy:\n    def __get__(self, it, kind): return int\nclass Store:\n    read = Lazy()\n    def open(self): pass",
            "inherited-descriptor": "class Root:\n    def __get__(self, it, kind): return int\nclass Lazy(Root):\n    def __call__(self, it): pass\nclass Store:\n    read = Lazy()\n    def open(self): pass",
            "metaclass-result": DISK + "    def open(self): pass\nclass Meta(type):\n    def __call__(cls): return Disk()\nclass Store(metaclass=Meta):\n    def open(self): pass\n    def read(self, size): pass",
            "class-switch-with-namesake": DISK + "class Store:\n    def open(self): self.__class__ = Disk\n    def read(self, size): pass",
            "instance-shadows-method": "class Store:\n    def open(self): self.read = int\n    def read(self, size): pass",
            "getattribute": "class Store:\n    def __getattribute__(self, name): return int\n    def open(self): pass\n    def read(self, size): pass",
            "dispatch": "from functools import singledispatchmethod\nclass Store:\n    def open(self): self.show(1, 2)\n    @singledispatchmethod\n    def show(self, it): pass\n    @show.register\n    def _(self, it: int, more): pass\n    def read(self): pass",
            "replaced-method": "class Store:\n    def open(self): pass\n    def read(self, size): pass\nStore.read = lambda self: 1",
            "method-defaults": "class Store:\n    def open(self): pass\n    def read(self, size): pass\n    read.__defaults__ = (0,)",
        },
    ),
    "python-held-value": Family(
        "lib.py",
        DISK + "class Model:\n    disk = Disk()\ndef make(): return Disk()",
        {"use.py": "from lib import Model, make\nModel().disk.read()\nmake().read()\n"},
        broken={"other-class": "class Bare: pass\nclass Model:\n    disk = Bare()\ndef make(): return Bare()"},
        valid={
            "descriptor": DISK + "class Lazy:\n    def __get__(self, it, kind): return Disk()\nclass Model:\n    disk = Lazy()\ndef make(): return Model.disk",
            "filled-by-factory": "class Bare: pass\ndef make():\n    made = Bare()\n    vars(made).update(read=int)\n    return made\nclass Model:\n    disk = make()",
        },
    ),
    "python-construction": Family(
        "lib.py",
        "class Row:\n    def __init__(self, url): pass",
        {"use.py": "from lib import Row\nRow('a')\n"},
        broken={
            "init": "class Row:\n    def __init__(self, url, age): pass",
            "new": "class Row:\n    def __new__(cls, url, age): return object.__new__(cls)",
            "named-tuple": "from collections import namedtuple\nRow = namedtuple('Row', 'url age')\nRow.__doc__ = 'A row'",
            "idle-metaclass": "class Meta(type):\n    def __repr__(cls): return ''\nclass Row(metaclass=Meta):\n    def __init__(self, url, age): pass",
        },
        valid={
            "tuple-defaults": "from collections import namedtuple\nRow = namedtuple('Row', 'url age')\nRow.__new__.__defaults__ = (0,)",
            "tuple-defaults-by-setattr": "from collections import namedtuple\nRow = namedtuple('Row', 'url age')\nsetattr(Row.__new__, '__defaults__', (0,))",
            "tuple-defaults-in-helper": "from typing import NamedTuple\nclass Row(NamedTuple):\n    url: str\n    age: int\ndef relax(kind): kind.__new__.__defaults__ = (0,)\nrelax(Row)",
            "tuple-defaults-in-loop": "from collections import namedtuple\nRow = namedtuple('Row', 'url age')\nfor kind in [Row]:\n    kind.__new__.__defaults__ = (0,)",
            "tuple-base-defaults": "from collections import namedtuple\nclass Row(namedtuple('Row', 'url age')): pass\nRow.__new__.__defaults__ = (0,)",
            "aliased-new": "from collections import namedtuple\nRow = namedtuple('Row', 'url age')\nmake = Row.__new__\nmake.__defaults__ = (0,)",
            "assigned-init": "def start(self, url): pass\nclass Root:\n    def __init__(self, url, age): pass\nclass Row(Root):\n    __init__ = start",
            "init-defaults": "class Row:\n    def __init__(self, url, age): pass\nRow.__init__.__defaults__ = (0,)",
            "new-skips-init": "class Row:\n    def __new__(cls, *given): return given\n    def __init__(self, url, age): pass",
            "metaclass-call": "class Meta(type):\n    def __call__(cls, url): return super().__call__(url, 0)\nclass Row(metaclass=Meta):\n    def __init__(self, url, age): pass",
            "decorator": "def relax(cls):\n    cls.__init__ = lambda self, url: None\n    return cls\n@relax\nclass Row:\n    def __init__(self, url, age): pass",
        },
    ),
    "python-abstract": Family(
        "lib.py",
        "from abc import ABC\nclass Shape(ABC): pass\nclass Dot(Shape): pass",
        {"use.py": "from lib import Dot\nDot()\n"},
        broken={"lacking": ABSTRACT + "class Dot(Shape): pass"},
        valid={
            "slots": ABSTRACT + "class Dot(Shape):\n    __slots__ = 'width'",
            "inherited-slots": ABSTRACT + "NAMES = ['width']\nclass Sized:\n    __slots__ = NAMES\nclass Dot(Sized, Shape): pass",
            "new": ABSTRACT + "class Dot(Shape):\n    def __new__(cls): return object.__new__(Big)\nclass Big(Dot):\n    width = 1",
            "tuple-field": ABSTRACT + "from collections import namedtuple\nclass Dot(namedtuple('Dot', 'width', defaults=[0]), Shape): pass",
            "late-member": ABSTRACT + "import abc\nclass Dot(Shape): pass\nDot.width = 1\nabc.update_abstractmethods(Dot)",
            "metaclass-call": ABSTRACT + "from abc import ABCMeta\nclass Meta(ABCMeta):\n    def __call__(cls): return 1\nclass Dot(Shape, metaclass=Meta): pass",
            "cleared": ABSTRACT + "class Dot(Shape): pass\nDot.__abstractmethods__ = frozenset()",
        },
    ),
    "python-assignment": Family(
        "lib.py",
        "class Box:\n    size = 0",
        {"use.py": "from lib import Box\nbox = Box()\nbox.size = 2\n"},
        broken={"no-setter": PROPERTY},
        valid={
            "rebound": PROPERTY + "    size = size.setter(lambda self, value: None)",
            "own-property": "class property:\n    def __init__(self, get): pass\n" + PROPERTY,
            "set-by-setattr": PROPERTY + "setattr(Box, 'size', 0)",
            "rebuilt": PROPERTY + "    size = property(size.fget, lambda self, value: None)",
            "rebound-outside": PROPERTY + "Box.size = Box.size.setter(lambda self, value: None)",
            "setattr": PROPERTY + "    def __setattr__(self, name, value): pass",
            "inherited-setattr": "class Root:\n    __setattr__ = lambda self, name, value: None\n" + PROPERTY.replace("Box", "Box(Root)"),
        },
    ),
    "python-function": Family(
        "lib.py",
        "def split(text, width=0): return text, width",
        {"use.py": "from lib import split\nhead, tail = split('a', width=1)\n"},
        broken={
            "keyword": "def split(text): return text, 0",
            "results": "def split(text, width=0):\n    parts = (text, width, 0)\n    return parts",
        },
        valid={
            "dispatch": "import functools\n@functools.singledispatch\ndef split(text): pass\nsplit.register(str, lambda text, width: (text, width))",
            "dispatch-by-call": "from functools import singledispatch\ndef plain(text): pass\nsplit = singledispatch(plain)\nsplit.register(str)(lambda text, width: (text, width))",
            "defaults": "def split(text, *, width, more): return text, width\nsplit.__kwdefaults__ = {'more': 0}",
            "grown": "def split(text, width=0):\n    parts = ()\n    for part in text, width:\n        parts += (part,)\n    return parts",
            "doubled": "def split(text, width=0):\n    parts = (text,)\n    parts *= 2\n    return parts",
            "added": "def split(text, width=0):\n    parts = (text,)\n    parts = parts + (width,)\n    return parts",
            "starred": "def split(text, width=0):\n    parts = (text, width)\n    return (*parts,)",
            "grown-in-helper": "def build():\n    parts = (1,)\n    parts += (2,)\n    return parts\ndef split(text, width=0): return build()",
            "cut": "def split(text, width=0):\n    parts = (text, width, 0)\n    if text:\n        parts = parts[:2]\n    return parts",
            "code-swap": "def split(text): pass\ndef other(text, width): return text, width\nsplit.__code__ = other.__code__",
            "grown-global": "PARTS = (1,)\nPARTS += (2,)\ndef split(text, width=0): return PARTS",
        },
    ),
    "python-module": Family(
        "lib.py",
        "WARM = 1",
        {"use.py": "import lib\nfrom lib import WARM\nprint(lib.WARM, WARM)\n"},
        broken={
            "plain-enum": "import enum\nclass Tone(enum.IntEnum):\n    WARM = 1",
            "asks-for-a-module": "import logging, sys\nLOG = logging.getLogger(__name__)\nFAST = 'ujson' in sys.modules",
        },
        valid={
            "global-enum": "from enum import IntEnum, global_enum as spread\n@spread\nclass Tone(IntEnum):\n    WARM = 1",
            "global-enum-by-call": "import enum\nclass Tone(enum.IntEnum):\n    WARM = 1\nenum.global_enum(Tone)",
            "own-decorator": "from tools import spread\n@spread\nclass Tone:\n    WARM = 1\n#- tools.py\nimport sys\ndef spread(cls):\n    vars(sys.modules[cls.__module__])['WARM'] = 1\n    return cls",
            "frame": "from tools import define\ndefine(WARM=1)\n#- tools.py\nimport sys\ndef define(**names): sys._getframe(1).f_globals.update(names)",
            "own-attribute": "import importlib\nimportlib.import_module(__name__).WARM = 1",
            "set-from-outside": "import tools\n#- tools.py\nimport lib\nlib.WARM = 1",
            "module-dict": "import sys\nme = sys.modules[__name__]\nme.__dict__.update(WARM=1)",
            "re-exported": "from tones import *\n#- tones.py\nimport enum\n@enum.global_enum\nclass Tone(enum.IntEnum):\n    WARM = 1",
        },
    ),
    "python-submodule": Family(
        "wire/__init__.py",
        "from . import codec\ndef size(): return codec.LIMIT",
        {"wire/codec.py": "LIMIT = 3\n", "use.py": "import wire\nwire.size()\n"},
        broken={"member": "from . import codec\ndef size(): return codec.LIMIT\n#- wire/codec.py\nMOST = 3"},
        valid={
            "absolute": "import wire.codec\ndef size(): return codec.LIMIT",
            "star": "from .codec import *\ndef size(): return codec.LIMIT",
        },
    ),
    "python-bases": Family(
        "lib.py",
        "class Root:\n    def draw(self, title=''): pass\n    def __check(self): pass\nclass Panel(Root):\n    def draw(self, title=''): pass",
        {
            "use.py": "from lib import Panel, Root\nclass Framed(Root):\n    def paint(self): super(Framed, self).draw(title='a'), self.draw(title='b')\n"
            "    def __check(self): pass\nclass Dialog(Framed, Panel): pass\nDialog().paint()\n"
        },
        broken={"both": "class Root:\n    def draw(self): pass\nclass Panel(Root): pass"},
        valid={
            "sibling-takes-it": "class Root:\n    def draw(self): pass\nclass Panel(Root):\n    def draw(self, title=''): pass",
            "sibling-has-it": "class Root: pass\nclass Panel(Root):\n    def draw(self, title=''): pass",
            "private-namesake": "class Root:\n    def draw(self, title=''): self.__check(1)\n    def __check(self, strict): pass\nclass Panel(Root): pass",
        },
    ),
    "javascript-member": Family(
        "lib.js",
        "class Shop { buy() {} }\nmodule.exports = { Shop };",
        {"use.js": "const { Shop } = require('./lib');\nnew Shop().buy();\n"},
        broken={
            "removed": "class Shop {}\nmodule.exports = { Shop };",
            "this-is-only-read": "function show(it) { return it.name; }\nclass Shop { constructor() { show(this); Object.keys(this); } }\nmodule.exports = { Shop };",
        },
        valid={
            name: f"const parts = {{ buy() {{}} }};\n{code}\nmodule.exports = {{ Shop }};"
            for name, code in {
                "assign-to-this": "class Shop { constructor() { Object.assign(this, parts); } }",
                "assign-in-method": "class Shop { constructor() { this.fill(); } fill() { Object.assign(this, parts); } }",
                "alias-of-this": "class Shop { constructor() { const self = this; Object.assign(self, parts); } }",
                "computed": "class Shop { constructor() { for (const key in parts) this[key] = parts[key]; } }",
                "string-key": "class Shop { constructor() { this['buy'] = parts.buy; } }",
                "define": "class Shop { constructor() { Reflect.defineProperty(this, 'buy', { value() {} }); } }",
                "functional-mixin": "function buying() { Object.assign(this, parts); }\nclass Shop { constructor() { buying.call(this); } }",
                "returns-another": "class Shop { constructor() { return parts; } }",
                "proxy": "class Shop { constructor() { return new Proxy(this, { get: () => parts.buy }); } }",
                "in-base": "class Root { constructor() { Object.assign(this, parts); } }\nclass Shop extends Root {}",
                "prototype": "class Shop {}\nObject.defineProperties(Shop.prototype, Object.getOwnPropertyDescriptors(parts));",
                "prototype-alias": "class Shop {}\nconst proto = Shop.prototype;\nObject.assign(proto, parts);",
                "prototype-loop": "class Shop {}\nObject.keys(parts).forEach((key) => { Shop.prototype[key] = parts[key]; });",
                "prototype-chain": "class Shop {}\nObject.setPrototypeOf(Shop.prototype, parts);",
                "own-mixin": "function mix(kind) { Object.assign(kind.prototype, parts); }\nclass Shop {}\nmix(Shop);",
                "alias-of-assign": "const { assign } = Object;\nclass Shop {}\nassign(Shop.prototype, parts);",
                "library": "function Root() {}\nRoot.prototype = parts;\nclass Shop {}\nrequire('util').inherits(Shop, Root);",
                "own-class": "class Shop { constructor() { Object.assign(this.constructor.prototype, parts); } }",
                "each-class": "class Shop {}\nfor (const kind of [Shop]) Object.assign(kind.prototype, parts);",
                "callback": "class Shop {}\n[Shop].forEach((kind) => Object.assign(kind.prototype, parts));",
                "class-expression": "const Shop = class { constructor() { Object.assign(this, parts); } };",
                "mixin-factory": "const buying = (Base) => { class Mixed extends Base {} Object.assign(Mixed.prototype, parts); return Mixed; };\nclass Shop extends buying(Object) {}",
                "field": "class Shop { filled = Object.assign(this, parts); }",
                "options": "class Shop { constructor(plugins = [(it) => Object.assign(it, parts)]) { plugins.forEach((plugin) => plugin(this)); } }",
                "static-block": "class Shop { static { Object.assign(this.prototype, parts); } }",
            }.items()
        },
    ),
    "typescript-void": Family(
        "lib.ts",
        "export const ready = { emit() {} };",
        {"use.ts": "import { ready } from './lib';\nready.emit();\n"},
        broken={
            "alias": "type Why = string | number;\nexport const ready = { emit(why: Why) {} };",
            "undefined": "type Why = string | undefined;\nexport const ready = { emit(why: Why) {} };",
            "type-argument": "class Signal<T> { emit(why: T) {} }\nexport const ready = new Signal<string>();",
        },
        valid={
            "alias-of-alias": "type None = void;\ntype Why = None | string;\nexport const ready = { emit(why: Why) {} };",
            "imported": "import { Why } from './why';\nexport const ready = { emit(why: Why) {} };\n#- why.ts\nexport type Why = (string | void);",
            "generic-alias": "type Maybe<T> = T | void;\nexport const ready = { emit(why: Maybe<string>) {} };",
            "type-argument": "class Signal<T> { emit(why: T) {} }\nexport const ready = new Signal<string | void>();",
            "through-base": "class Root<T> { emit(why: T) {} }\nclass Signal<U> extends Root<U> {}\nexport const ready = new Signal<string | void>();",
            "member-type": "interface Events { stop: string | void }\nexport const ready = { emit(why: Events['stop']) {} };",
            "conditional": "type Why<T> = T extends string ? void : number;\nexport const ready = { emit(why: Why<'a'>) {} };",
        },
    ),
    "typescript-merging": Family(
        "lib.ts",
        "export interface Source { name: string }\nexport class Bus implements Source { name = ''; on() {} }",
        {"use.ts": "import { Bus } from './lib';\nnew Bus().on();\n"},
        broken={"lacking": "export interface Source { name: string; on(): void }\nexport class Bus implements Source { name = '' }"},
        valid={
            "extends": "export interface Source { name: string; on(): void }\nexport class Bus implements Source { name = '' }\nexport interface Bus extends Source {}",
            "in-base": "export interface Source { name: string; on(): void }\nclass Root {}\ninterface Root { on(): void }\nexport class Bus extends Root implements Source { name = '' }",
            "augmented": "export interface Source { name: string; on(): void }\nexport class Bus implements Source { name = '' }\n#- more.ts\nimport './lib';\ndeclare module './lib' { interface Bus { on(): void } }",
        },
    ),
    "typescript-inference": Family(
        "lib.ts",
        PARTS + "export function copy(): Label { return null!; }",
        {"use.ts": "import { copy, Label } from './lib';\nconst label: Label = copy();\nfunction show(it: Label) {}\nshow(copy());\n"},
        broken={"plain": PARTS + "export function copy(): Part { return null!; }"},
        valid={
            "bound": PARTS + "export function copy<T extends Part>(): T { return null!; }",
            "overload": PARTS + "export function copy<T extends Part>(): T;\nexport function copy<T extends Part>(from: T): T;\nexport function copy(from?: any) { return from; }",
            "function-type": PARTS + "export const copy: <T extends Part>(from?: T) => T = () => null!;",
            "call-signature": PARTS + "interface Copier { <T extends Part>(): T }\nexport declare const copy: Copier;",
            "default": PARTS + "export function copy<T = Part>(): T { return null!; }",
        },
    ),
    "java-inference": Family(
        "Lib.java",
        "class Lib { static Label copy() { return null; } }",
        {"Part.java": "class Part {}\n", "Label.java": "class Label extends Part {}\n", "Use.java": "class Use { Label go() { return Lib.copy(); } }\n"},
        broken={"plain": "class Lib { static Part copy() { return null; } }"},
        valid={"bound": "class Lib { static <T extends Part> T copy() { return null; } }"},
    ),
    "go-embedding": Family(
        "conn/conn.go",
        "package conn\ntype Conn struct{ Host int }",
        {"go.mod": "module app\ngo 1.21\n", "use.go": 'package app\nimport "app/conn"\nfunc Go(c conn.Conn) int { return c.Host }\n'},
        broken={"unexported": "package conn\ntype Conn struct{ host int }"},
        valid={"promoted": "package conn\ntype inner struct{ Host int }\ntype Conn struct{ *inner; host string }"},
    ),
    "rust-hidden-field": Family(
        "src/conn.rs",
        INNER + "pub struct Conn { pub inner: Inner }",
        CARGO | {"src/lib.rs": "pub mod conn;\nfn show(it: &conn::Inner) {}\npub fn go(conn: &conn::Conn) -> u8 {\n    show(&conn.inner);\n    conn.inner.port()\n}\n"},
        broken={"private": INNER + "pub struct Conn { inner: Inner }"},
        valid={"deref": INNER + "pub struct Bare;\npub struct Outer { pub inner: Inner }\npub struct Conn { inner: Bare, outer: Outer }\nimpl std::ops::Deref for Conn { type Target = Outer; fn deref(&self) -> &Outer { &self.outer } }"},
    ),
    "rust-hidden-member": Family(
        "src/conn.rs",
        "pub struct Conn(u8);\nimpl Conn { pub fn port(&self) -> u8 { 1 } }\npub trait Port {}",
        CARGO | {"src/lib.rs": "pub mod conn;\nuse conn::Port;\npub fn go(conn: &conn::Conn) -> u8 { conn.port() }\n"},
        broken={"private": "pub struct Conn(u8);\nimpl Conn { fn port(&self) -> u8 { 1 } }\npub trait Port {}"},
        valid={
            "deref": INNER + "pub struct Conn(Inner);\nimpl Conn { fn port(&self, of: u8) {} }\npub trait Port {}\n" + DEREF,
            "trait": "pub struct Conn(u8);\nimpl Conn { fn port(&self) {} }\npub trait Port { fn port(&self) -> u8 { 1 } }\nimpl Port for Conn {}",
        },
    ),
}  # fmt: skip


def rewrites(sort):
    return [
        pytest.param(family, text, id=f"{title}-{name}")
        for title, family in FAMILIES.items()
        for name, text in getattr(family, sort).items()
    ]


def breaks(family, text):
    findings = analyse_texts(family.files(family.before), family.files(text)).findings
    return [f"{finding.path}:{finding.line} {finding.reason}" for finding in findings if finding.verdict == "breaks"]


@pytest.mark.parametrize(("family", "text"), rewrites("broken"))
def test_break_is_proved_where_everything_is_understood(family, text):
    assert breaks(family, text)


@pytest.mark.parametrize(("family", "text"), rewrites("valid"))
def test_valid_rewrite_is_never_a_break(family, text):
    assert not breaks(family, text)
