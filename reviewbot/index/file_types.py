"""Sorts the files that no language of ours reads by what their names say that they hold."""

_PROGRAMS = frozenset(
    """ada adb astro bash c cbl cc cjs clj cljc cljs cob coffee cpp cr cs cts cu cxx d dart elm erl ex exs f f90 f95 fs
    fsx gd gleam go groovy h hh hpp hrl hs hx hxx ipynb java jl js jsx kt kts lisp lua m mjs ml mli mm mojo mts nim
    pas php pl pm ps1 purs pxd py pyx r rb re res rkt rs scala scm sh sol sql sv svelte swift tcl ts tsx v vb vhd
    vue zig zsh""".split()  # noqa: SIM905
)
_PROSE = frozenset({"adoc", "asciidoc", "markdown", "md", "rst", "txt"})
_DATA = frozenset(
    """7z a apk avi avif bin bmp br bz2 class crt csv dat db dbf der diff dll doc docx dylib eot exe flac geojson gif
    golden gz h5 icns ico jar jpeg jpg jsonl lock lockb log map mmdb mo mov mp3 mp4 ndjson npy npz o odt ogg onnx otf
    parquet patch pdf pem pickle pkl png po pot ppt pptx psd pt pyc rar shp shx snap so sqlite sqlite3 sum svg tar tgz
    tif tiff tsv ttf wasm wav webm webp whl woff woff2 xlf xliff xls xlsx xz zip zst""".split()  # noqa: SIM905
)
_LOCK_FILES = ("package-lock.json", "pnpm-lock.yaml", "npm-shrinkwrap.json")


def is_program(path: str) -> bool:
    """Return whether the file is source code, in any language."""
    return _suffix(path) in _PROGRAMS


def is_prose(path: str) -> bool:
    return _suffix(path) in _PROSE


def may_hold_code(path: str) -> bool:
    """Return whether the file may use a symbol, as a template, script or config may. Prose, media and data do not."""
    suffix = _suffix(path)
    return suffix not in _PROSE and suffix not in _DATA and not path.endswith(_LOCK_FILES)


def unread_type(path: str) -> str:
    """Say that files of this type are not read, in the words of a gap."""
    return f"`.{suffix}` files are not read" if (suffix := _suffix(path)) else "files of its type are not read"


def _suffix(path: str) -> str:
    stem, _, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if stem else ""
