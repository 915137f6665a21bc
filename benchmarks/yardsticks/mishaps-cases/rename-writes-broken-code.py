"""`rename --apply` must refuse, or leave code that still parses and runs."""

import sys

from mishaps_kit import RB, end, make, run


def renamed(files, old, new, path):
    repo = make(files)
    return run(repo, RB, "rename", old, new, "--apply").returncode, (repo / path).read_text(), repo


bad = []
status, text, _ = renamed(
    {
        "card.tsx": "export function Card(p: any) { return <div>{p.children}</div> }\n",
        "page.tsx": "import { Card } from './card'\nexport const Page = () => <Card>x</Card>\n",
    },
    "Card",
    "Tile",
    "page.tsx",
)
bad += ["JSX is left as <Tile>x</Card>"] * (status == 0 and "<Tile>x</Tile>" not in text)
status, text, repo = renamed(
    {"a.py": "count = 0\n\n\ndef f():\n    global count\n    count += 1\n\n\nf()\n"}, "count", "total", "a.py"
)
bad += ["Python keeps `global count` and raises UnboundLocalError"] * bool(run(repo, sys.executable, "a.py").returncode)
status, text, _ = renamed(
    {
        "go.mod": "module example.com/s\n",
        "pay/p.go": "package pay\n\nfunc Charge() {}\n",
        "main.go": 'package main\n\nimport "example.com/s/pay"\n\nfunc main() { pay.Charge() }\n',
    },
    "Charge",
    "charge",
    "main.go",
)
bad += ["Go calls the unexported pay.charge from another package"] * ("pay.charge()" in text)
end(not bad, "; ".join(bad) or "each rename was whole, or refused")
