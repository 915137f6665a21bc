"""A project's own `vendors` package calls the changed function. It must be reviewed, or at least named as not seen."""

import json

from mishaps_kit import JOB, NEW_PAY, PAY, RB, commit, end, make, run

GO = {"go.mod": "module example.com/shop\n", "pay/pay.go": "package pay\n\nfunc Charge(card string) {}\n"}
NEW_GO = {"pay/pay.go": "package pay\n\nfunc Charge(card string, currency string) {}\n"}
CALL = 'package %s\n\nimport "example.com/shop/pay"\n\nfunc Payout() { pay.Charge("c") }\n'
TS = 'import { charge } from "../../../../lib/pay";\nexport function GET() { charge("c"); }\n'
cases = {
    "vendors/payout.go": (GO, CALL % "vendors", NEW_GO),
    "thirdparty/stripe.go": (GO, CALL % "thirdparty", NEW_GO),
    "app/api/public/vendors/route.ts": (
        {"lib/pay.ts": "export function charge(card: string) {}\n"},
        TS,
        {"lib/pay.ts": "export function charge(card: string, currency: string) {}\n"},
    ),
    "assets/vendors/views.py": (
        {"pay.py": PAY, "assets/__init__.py": "", "assets/vendors/__init__.py": ""},
        JOB,
        {"pay.py": NEW_PAY},
    ),
}
hidden = []
for path, (files, caller, change) in cases.items():
    repo = make(files | {path: caller})
    commit(repo, change, "pr")
    report = json.loads(run(repo, RB, "local", "--format", "json").stdout)
    hidden += [path] * (not report["findings"] and not report["gaps"])
end(
    not hidden,
    f"no finding and no gap for the broken caller in {hidden}" if hidden else "each caller is listed, or a gap",
)
