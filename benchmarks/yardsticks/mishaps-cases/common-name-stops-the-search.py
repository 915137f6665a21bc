"""A one-line edit to a plug-in's module-level function, whose name 2,100 other plug-ins share.

Home Assistant's async_setup_entry is such a name.
"""

from mishaps_kit import RB, commit, end, make, run

SETUP = "def setup_entry(hass):\n    return %d\n"
repo = make(
    {f"plugins/p{i}.py": SETUP % i for i in range(2_100)}
    | {
        "plugins/hue.py": SETUP % -1,
        "boot.py": "from plugins.hue import setup_entry\n\n\ndef boot():\n    return setup_entry(1)\n",
    }
)
commit(repo, {"plugins/hue.py": SETUP % -2}, "pr")
done = run(repo, RB, "local", "--fail-on", "affected")
end("boot.py" in done.stdout, f"exit {done.returncode}: {done.stdout[:230]}")
