"""Ordinary documents that name charge_card must be linked to it, and stored as written or with a warning."""

from mishaps_kit import RB, TOP, end, make, run

repo, bad = make({"pay.py": "def charge_card(card):\n    return card\n"}), []
cases = {
    "japanese.txt": ("\u95a2\u6570charge_card\u306e\u518d\u8a66\u884c\u3002\n", "utf-8"),
    "escaped.md": ("The loop in charge\\_card must wait.\n", "utf-8"),
    "cp1251.txt": (
        "\u0424\u0443\u043d\u043a\u0446\u0438\u044f charge_card "
        "\u0434\u043e\u043b\u0436\u043d\u0430 \u0436\u0434\u0430\u0442\u044c.\n",
        "cp1251",
    ),
}
for name, (text, encoding) in cases.items():
    (TOP / name).write_text(text, encoding=encoding)
    done = run(repo, RB, "ingest", TOP / name)
    if not done.stderr and "names charge_card" not in done.stdout:
        bad.append(f"{name} names no symbol")
    elif not done.stderr and text[:3] not in run(repo, RB, "ingest", "--show", name).stdout:
        bad.append(f"{name} is garbled with no warning")
end(not bad, "; ".join(bad) or "all three are read")
