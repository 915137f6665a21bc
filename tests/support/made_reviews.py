"""Reviews put together by hand, for testing what is done with one."""

from reviewbot.reviewing.model import Anchor, Change, Finding, Gap, Marker, Mention, Opinion, ReachingTest, Review

HOSTILE = [
    "@org/team",
    '#12 GH-12 acme/shop#12 !1 %v1 %"a b" ~bug &2 $3',
    "a`b``c```",
    "`",
    "a|b \\| c",
    "</details><img src=x>",
    "x\n::error::boom\r\n# title\n/merge",
    "##[error]boom",
    "[link](https://evil.example) ![i](x) www.evil.example",
    '"]; click n0 href "x" %%{init}%% end',
    "<!-- reviewbot:v1 summary -->",
    "__init__ *bold* ~~gone~~ :tada: $x$ &#64;you",
    "\u202egnp.exe \x1b[2J \udce9",
]


def change(name="charge", line=1, *, path="pay.py", side="head", **fields):
    usual = {"kinds": ["signature"], "symbol_kind": "function", "summary": "now requires `currency`"}
    return Change(symbol=f"{path}::{name}", anchor=Anchor(path, line, side), **usual | fields)


def finding(verdict="breaks", changed="pay.py::charge", caller="settle", *, path="job.py", line=2, **fields):
    usual = {"confidence": 0.5 if verdict == "ambiguous" else 0.9, "reason": "passes no `currency`"}
    return Finding(verdict=verdict, changed=changed, caller=f"{path}::{caller}", path=path, line=line, **usual | fields)


def review(changes=(), findings=(), **fields):
    return Review(changes=list(changes), findings=list(findings), **{"base": "b" * 40, "head": "a" * 40} | fields)


def review_full_of(text, **fields):
    """A review that has `text` in every field that a repository or a model can fill."""
    symbol = f"{text}::{text}"
    said = {"reason": f"{text} and `{text}`{text}", "code": text, "path": text, "caller": text, "changed": symbol}
    opinion = Opinion(model=text, relies=True, why=text, line=3, candidate=text)
    findings = [
        finding(
            verdict, line=line, chain=[f"{text}::via{line}{text}"], candidates=[f"b{symbol}"], opinion=opinion, **said
        )
        for verdict in ("breaks", "affected", "ambiguous")
        for line in range(1, 8)
    ]
    return review(
        [change(text, path=text, summary=text), change(summary=text)],
        [*findings, finding(**said | {"changed": "pay.py::charge"})],
        tests=[ReachingTest(symbol, symbol)],
        test_commands=[text],
        mentions=[Mention(path=text, line=1, changed=symbol, stale=stale, text=text) for stale in (True, False)],
        gaps=[Gap(text, text)],
        markers=[Marker(text, 1)],
        notices=[text],
        **fields,
    )
