"""Attach Claude's answers to findings. An answer that cites anything that Claude was not shown is discarded."""

import hashlib
import re

import msgspec

from reviewbot.config import Settings
from reviewbot.index.store import Store
from reviewbot.languages.language import Files
from reviewbot.reviewing.claude.client import RequestBatch
from reviewbot.reviewing.claude.questions import INSTRUCTIONS, Answer, Question, Reply, Site, questions
from reviewbot.reviewing.model import Opinion, Review

_KIND = "opinion"
_LONGEST_REASON = 400
_CITED_LINE = re.compile(r"\blines? (\d+)", re.IGNORECASE)
_CITED_CODE = re.compile(r"`([^`]*)`|(\S*(?:::|\w_\w|\w\(\)|://)\S*)")
_WORD = re.compile(r"\w+")


def add_opinions(review: Review, base: Files, head: Files, settings: Settings, cache: Store) -> None:
    """Ask Claude, and set `Finding.opinion`, the usage and the notices. No verdict, score or order changes."""
    asked = questions(review, base, head)
    if not asked:
        return
    keys = {question.text: _key(settings.llm_model, question.text) for question in asked}
    stored = cache.get(_KIND, keys.values())
    batch = RequestBatch(settings)
    if unanswered := [text for text, key in keys.items() if key not in stored]:
        batch.ask(unanswered)
    fresh = {keys[text]: reply for text, reply in list(batch.replies.items())}
    cache.put(_KIND, fresh)
    replies = stored | fresh
    discarded = sum(
        _attach(question, replies[keys[question.text]], settings.llm_model)
        for question in asked
        if keys[question.text] in replies
    )
    usage = review.llm_usage = batch.usage
    usage.cached_answers = len(stored)
    if usage.requests or stored:
        review.notices.append(
            f"Claude ({usage.model}) was asked about {usage.requests} of the changed symbols, for {usage.total:,} "
            f"tokens; {len(stored)} more had a cached answer."
        )
    problems = [*batch.problems, *[f"{discarded} of its answers cited what it was not shown"] * bool(discarded)]
    if problems:
        review.notices.append(f"Claude's opinion is incomplete: {'; '.join(dict.fromkeys(problems))}.")


def _key(model: str, text: str) -> str:
    return hashlib.sha256(f"{model}\0{INSTRUCTIONS}\0{text}".encode()).hexdigest()


def _attach(question: Question, reply: bytes, model: str) -> int:
    """Set the opinions from one reply, and return how many of its answers were discarded."""
    sites = {site.site: (site, finding) for site, finding in question.sites}
    shown = set(_WORD.findall(re.sub(r"\\[nt]", " ", question.text)))
    discarded = 0
    for answer in msgspec.json.decode(reply, type=Reply).answers:
        site, finding = sites.pop(answer.site, (None, None))
        if site is None or finding is None or not _cites_only_what_was_shown(answer, site, shown):
            discarded += 1
            continue
        why = " ".join(answer.why.split())[:_LONGEST_REASON]
        finding.opinion = Opinion(
            model=model, relies=answer.relies, why=why, line=answer.line, candidate=answer.candidate
        )
    return discarded


def _cites_only_what_was_shown(answer: Answer, site: Site, shown: set[str]) -> bool:
    lines = {answer.line, *(int(number[:9]) for number in _CITED_LINE.findall(answer.why))}
    code = " ".join(span or token for span, token in _CITED_CODE.findall(answer.why))
    return (
        lines <= site.lines.keys()
        and answer.candidate in (None, *site.candidates)
        and "://" not in answer.why
        and all(word in shown or len(word) == 1 or word.isdigit() for word in _WORD.findall(code))
    )
