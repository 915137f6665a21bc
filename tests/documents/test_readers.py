"""Each reader on a real file of its format, and on the ways in which such files go wrong."""

import base64
import shlex
import shutil
import sys
import zipfile
from email.message import EmailMessage
from quopri import encodestring

import pytest

from reviewbot.documents.readers import pages, read_file
from tests.support.fake_github import FakeGitHub, Routes
from tests.support.fake_github.web import page

CHARGE = "pay.py::charge_card"
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="tesseract is not installed")


@pytest.mark.parametrize(
    "name",
    [
        *(f"incident.{suffix}" for suffix in ("txt", "md", "rst", "html", "eml", "pdf", "docx", "pptx", "xlsx")),
        *("restricted.pdf", "list.mbox", "questions.jsonl", "standup.vtt", "retro.srt"),
        pytest.param("incident.png", marks=needs_tesseract),
    ],
)
def test_what_a_real_file_says_reaches_the_review(shop, samples, name):
    assert shop.ingest(samples / name).exit_code == 0
    (mention,) = shop.review()["mentions"]
    assert (mention["path"], mention["changed"], mention["ingested"]) == (name, CHARGE, True)
    assert mention["text"].endswith("must keep its delay.")


@pytest.mark.parametrize("name", ["incident.html", "incident.docx", "incident.pdf"])
def test_tables_and_accents_are_read_and_scripts_are_not(shop, samples, name):
    text = shop.text_of(samples / name)
    assert "café" in text and "Gateway.settle" in text and "never_shown" not in text


@pytest.mark.parametrize("suffix", ["pdf", "docx", "pptx", "xlsx", pytest.param("png", marks=needs_tesseract)])
def test_a_file_that_was_cut_short(shop, samples, suffix):
    done = shop.ingest(shop.file(f"cut.{suffix}", (samples / f"incident.{suffix}").read_bytes()[:900]))
    assert done.exit_code == 2 and "again" in done.stderr and shop.names() == []


@pytest.mark.parametrize("name", ["encrypted.pdf", "encrypted.docx"])
def test_an_encrypted_file(shop, samples, name):
    done = shop.ingest(samples / name)
    assert done.exit_code == 2 and "encrypted" in done.stderr and "password" in done.stderr


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", b"x", "no reader for `.doc`"),
        ("a.txt", b"\x7fELF\0\0\0\1\2\3\0\0\0", "not text"),
        ("a.md", b" \n", "No text"),
        ("a.eml", b"Only words.", "no mail headers"),
        ("a.eml", b"Subject: a\nContent-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
        ("a.mbox", b"Subject: a\n\nb", "no message"),
        ("a.jsonl", b'{"question": "a", "answer": "b"}\n{"question": \n', "Line 2 is no JSON"),
        ("a.jsonl", b'{"answer": "b"}', "Line 1 has no `question`"),
        ("a.vtt", b"Only words.", "no transcript file"),
        ("a.png", b"notes.png\n", "no image"),
        ("a.wav", b"RIFF", "no transcriber is set"),
    ],
)
def test_a_file_that_is_not_what_its_name_says(shop, name, content, cause):
    done = shop.ingest(shop.file(name, content))
    assert done.exit_code == 2 and cause in done.stderr


def test_files_past_the_limits(shop):
    with (large := shop.file("large.pdf", b"")).open("wb") as file:
        file.truncate(pages.LARGEST_FILE + 1)
    long = shop.file("long.txt", b"a\n" * (pages.MOST_CHARACTERS // 2 + 1))
    with zipfile.ZipFile(packed := shop.inbox / "packed.docx", "w") as archive:
        archive.writestr("word/document.xml", "a")
        archive.infolist()[0].file_size = 10**9
    said = shop.ingest(large, long, packed).stderr
    assert "larger than 100 MB" in said and "over 10,000,000 characters" in said and "unpacks to over" in said


def test_without_the_extra_only_its_formats_fail(shop, samples, monkeypatch):
    for module in ("pypdf", "docx", "pptx", "openpyxl", "webvtt"):
        monkeypatch.setitem(sys.modules, module, None)
    base = ["incident.eml", "incident.html", "incident.md", "incident.txt", "list.mbox", "questions.jsonl"]
    extra = ["incident.pdf", "incident.docx", "incident.pptx", "incident.xlsx", "retro.srt"]
    done = shop.ingest(*(samples / name for name in extra + base))
    assert done.exit_code == 2 and done.stderr.count("[documents]") == len(extra) and shop.names() == base


def test_without_tesseract(shop, samples, monkeypatch, tmp_path):
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    done = shop.ingest(samples / "incident.png")
    assert done.exit_code == 2 and "apt install tesseract-ocr" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["incident.md", "incident.html", "questions.jsonl", "list.mbox", "standup.vtt"])
def test_a_file_as_windows_saves_it(shop, samples, name, encoding):
    clean = shop.text_of(samples / name)
    shop.ingest("--remove", name)
    saved = (samples / name).read_text("utf-8").replace("\n", "\r\n").encode(encoding)
    assert shop.text_of(shop.file(name.upper(), saved)) == clean


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Функция charge_card должна ждать.\n", "cp1251"),
        ("関数charge_cardの再試行。\n", "shift_jis"),
        ("函数 charge_card 必须等待重试。\n", "gbk"),
        ("→ charge_card ✓ ★★★ ═══ charset=koi8-r\n", "utf-8"),
    ],
)
def test_text_in_a_national_encoding_is_kept_as_written_and_a_guess_is_named(shop, text, encoding):
    (outcome,) = shop.json(shop.file("a.txt", text.encode(encoding)))
    assert (outcome["symbols"], bool(outcome["notes"])) == ([CHARGE], encoding != "utf-8")
    assert shop.json("--show", "a.txt")[0]["text"] == text


@pytest.mark.parametrize(
    "text",
    [
        "関数charge_cardの再試行。",
        "调用charge_card()之前",
        "charge_card를 호출",
        "ฟังก์ชันcharge_cardต้องรอ",
        "関数charge\\_cardの再試行。",
        "The loop in charge\\_card must wait.",
        "Call **pay.charge\\_card(card, 1)**.",
    ],
)
def test_a_name_that_is_escaped_or_touches_other_letters_reaches_the_review(shop, text):
    shop.repo.commit({"docs/own.md": text})
    shop.ingest(shop.file("a.md", text))
    assert sorted(shop.mentions()) == [("a.md", CHARGE), ("docs/own.md", CHARGE)]


# ---- Email


@pytest.mark.parametrize("transfer", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize(
    ("label", "encoding", "words"),
    [
        ("utf-8", "utf-8", "Grüße 支払い"),
        ("iso-8859-1", "cp1252", "Grüße “für” 5 €"),
        ("iso-8859-15", "iso-8859-15", "Œuvre à 5 €"),
        ("iso-8859-2", "iso-8859-2", "Płatność"),
        ("koi8-r", "koi8-r", "Оплата"),
        ("windows-1251", "cp1251", "Оплата"),
        ("iso-2022-jp", "iso-2022-jp", "支払い"),
        ("shift_jis", "cp932", "支払い①"),
        ("gb2312", "gbk", "支付鎔"),
        ("big5", "big5", "付款"),
        ("ks_c_5601-1987", "cp949", "결제똠"),
        ("no-such-set", "utf-8", "Grüße"),
    ],
)
def test_email_in_any_common_encoding(tmp_path, label, encoding, words, transfer):
    encode = {"8bit": bytes, "base64": base64.encodebytes, "quoted-printable": encodestring}[transfer]
    subject = f"=?{encoding}?B?{base64.b64encode(words.encode(encoding)).decode()}?="
    head = f"Subject: {subject}\nContent-Type: text/plain; charset={label}\nContent-Transfer-Encoding: {transfer}\n\n"
    (file := tmp_path / "a.eml").write_bytes(head.encode() + encode(f"{words} charge_card\n".encode(encoding)))
    assert [line for line in read_file(file).content.text.split("\n") if line] == [words, f"{words} charge_card"]


def test_a_mailbox_is_read_by_thread_without_quotations(shop, samples):
    lines = [line for line in shop.text_of(samples / "list.mbox").split("\n") if line and "@" not in line]
    lesson = "The retry loop in charge_card must keep its delay."
    assert lines == ["Billed twice at the café", lesson, "From now on, Gateway.settle too.", "Lunch", "At noon."]


def test_attachments_are_read_and_those_left_out_are_named(shop, samples):
    message = EmailMessage()
    message["Subject"] = "Report"
    message.set_content("<p>See <b>below</b>.</p>", subtype="html")
    for name in ("incident.docx", "encrypted.pdf"):
        message.add_attachment((samples / name).read_bytes(), "application", "octet-stream", filename=name)
    (outcome,) = shop.json(shop.file("a.eml", bytes(message)))
    assert CHARGE in outcome["symbols"]
    assert outcome["notes"] == ["The part encrypted.pdf was left out. It is encrypted."]


def test_a_damaged_html_part_does_not_cost_the_attachments_after_it(shop):
    message = EmailMessage()
    message["Subject"] = "Report"
    message.set_content(bytes(100), "text", "html")
    message.add_attachment(b"Mind charge_card.\n", "application", "octet-stream", filename="notes.md")
    (outcome,) = shop.json(shop.file("a.eml", bytes(message)))
    assert outcome["symbols"] == [CHARGE]
    assert outcome["notes"] == ["The part text/html was left out. It is not text, or its encoding is unknown."]


# ---- Recordings


def transcriber(code):
    return shlex.join([sys.executable, "-c", code])


def test_the_transcriber_is_given_the_recording_as_one_argument(shop, samples):
    listen = "import sys, wave; print('The charge card function, at', wave.open(sys.argv[1]).getframerate())"
    recording = shop.file("a b; $(c).wav", (samples / "meeting.wav").read_bytes())
    assert shop.text_of(recording, "--transcriber", transcriber(listen)) == "The charge card function, at 8000\n"
    assert shop.mentions() == [(recording.name, CHARGE)]


def test_a_transcriber_that_fails_or_is_absent(shop, samples):
    for command, cause in ((transcriber("exit('no model')"), "status 1: no model"), ("./nothing {}", "cannot be run")):
        done = shop.ingest(samples / "meeting.wav", "--transcriber", command)
        assert done.exit_code == 2 and cause in done.stderr


def test_a_transcript_beside_the_recording_is_used(shop, samples):
    shop.file("call.vtt", (samples / "standup.vtt").read_bytes())
    assert shop.text_of(shop.file("call.mp3", b"ID3")).startswith("[00:00:01] The retry loop")


def test_a_repository_cannot_name_the_transcriber(shop, samples):
    ran = shop.inbox / "ran"
    shop.repo.commit({".reviewbot.toml": f'transcriber = "touch {ran}"\n'})
    assert shop.ingest(shop.file("a.wav", b"RIFF")).exit_code == 2
    assert not ran.exists()


# ---- GitHub issues


@pytest.fixture
def github(tmp_path, monkeypatch):
    issues = [
        {"number": n, "title": f"Issue {n}", "html_url": f"https://example.invalid/{n}", "comments": 0, "body": None}
        for n in range(1, 103)
    ]
    issues[0] |= {"pull_request": {"url": ""}}
    issues[-1] |= {"comments": 2, "body": "```\nleft open"}
    comments = [
        {"user": {"login": "ci[bot]", "type": "Bot"}, "created_at": "2026-03-04", "body": "`Gateway.settle`"},
        {"user": None, "created_at": "2026-03-05", "body": "`charge_card` must keep its delay."},
    ]
    routes = Routes()
    routes("GET", "/repos/{repo}/issues/{number}/comments")(lambda request, **_: page(request, comments))
    routes("GET", "/repos/{repo}/issues/{number}")(lambda request, number, **_: issues[number - 1])
    routes("GET", "/repos/acme/shop/issues")(lambda request: page(request, issues))
    with FakeGitHub(tmp_path) as fake:
        fake.create_repository("acme/shop", {"a.py": ""})
        fake.add_routes(routes)
        for name, value in (fake.environment() | {"GITHUB_TOKEN": fake.issue_token().value}).items():
            monkeypatch.setenv(name, value)
        yield fake


def test_one_issue_with_its_comments(shop, github):
    (outcome,) = shop.json("--issues", "acme/shop#102")
    assert outcome["symbols"] == [CHARGE]
    assert shop.mentions() == [("acme/shop#102", CHARGE)]


def test_all_issues_but_no_pull_request(shop, github):
    shop.ingest("--issues", "acme/shop")
    assert sorted(shop.names()) == sorted(f"acme/shop#{number}" for number in range(2, 103))
    assert {outcome["status"] for outcome in shop.json("--issues", "acme/shop")} == {"unchanged"}
    shop.ingest("--remove", "acme/shop#")
    assert shop.names() == []


def test_issues_that_cannot_be_listed_do_not_stop_the_batch(shop, github):
    outcomes = shop.json("--issues", "acme/absent", "--issues", "acme/shop#2")
    assert [(outcome["name"], outcome["status"]) for outcome in outcomes] == [
        ("acme/absent", "failed"),
        ("acme/shop#2", "added"),
    ]
