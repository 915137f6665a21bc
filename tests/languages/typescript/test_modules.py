import pytest

from reviewbot.languages.language import Origin
from reviewbot.languages.typescript.modules import TypeScriptModules, is_test_file
from tests.support.calls import check_calls
from tests.support.memory import MemoryFiles


def resolved(files, importer, specifier):
    module = TypeScriptModules(MemoryFiles({importer: "", **files})).resolve(importer, specifier)
    return module.files[0] if module.origin is Origin.REPOSITORY else module.origin


@pytest.mark.parametrize(
    ("importer", "specifier", "present", "expected"),
    [
        ("a.ts", "./b", "b.ts b.js b/index.ts", "b.ts"),
        ("a.ts", "./b", "b.d.ts b.js", "b.d.ts"),
        ("a.js", "./b", "b.d.ts b.js", "b.js"),
        ("a.ts", "./b", "b/index.tsx", "b/index.tsx"),
        ("a.ts", "./b/", "b.ts b/index.ts", "b/index.ts"),
        ("a.ts", "./b.js", "b.ts", "b.ts"),
        ("a.ts", "./b.js", "b.tsx", "b.tsx"),
        ("a.ts", "./b.mjs", "b.mts", "b.mts"),
        ("a.ts", "./b.cjs", "b.d.cts", "b.d.cts"),
        ("a.ts", "./b.ts", "b.ts", "b.ts"),
        ("a.ts", "./user.model", "user.model.ts", "user.model.ts"),
        ("src/deep/a.ts", "..", "src/index.ts src.ts", "src/index.ts"),
        ("a.ts", "./b", "b.ios.ts", "b.ios.ts"),
        ("a.ts", "./b.css", "b.css", Origin.EXTERNAL),
        ("a.ts", "./b", "b.json", Origin.EXTERNAL),
        ("a.ts", "./b?worker", "b.ts", Origin.EXTERNAL),
        ("a.ts", "../outside", "", Origin.EXTERNAL),
        ("a.ts", "./generated/client", "", Origin.EXTERNAL),
        ("a.ts", "lodash", "lodash.ts", Origin.EXTERNAL),
        ("src/a.js", "@/b", "src/b.js", "src/b.js"),
        ("a.ts", "./b", "", Origin.MISSING),
    ],
)
def test_files_are_probed_in_the_compilers_order(importer, specifier, present, expected):
    assert resolved(dict.fromkeys(present.split(), ""), importer, specifier) == expected


def test_a_file_that_git_ignores_may_exist():
    assert resolved({"src/.gitignore": "version.ts\n"}, "src/a.ts", "./version") is Origin.EXTERNAL
    assert resolved({".gitignore": "*.js\n*.d.ts\n"}, "src/a.ts", "./version") is Origin.MISSING


ALIASED = '{"compilerOptions": {"paths": {"@/*": ["./src/*"], "@/lib/*": ["./none/*", "./lib/*"]}}}'


@pytest.mark.parametrize(
    ("configs", "specifier", "expected"),
    [
        ({"tsconfig.json": ALIASED}, "@/b", "src/b.ts"),
        ({"tsconfig.json": ALIASED}, "@/lib/b", "lib/b.ts"),
        ({"tsconfig.json": ALIASED}, "@/gone", Origin.MISSING),
        ({"jsconfig.json": '{"compilerOptions": {"baseUrl": "lib"}}'}, "b", "lib/b.ts"),
        ({"tsconfig.json": '{"compilerOptions": {"baseUrl": "."}}'}, "lib/gone", Origin.MISSING),
        ({"tsconfig.json": '{"compilerOptions": {"baseUrl": "."}}'}, "lodash/fp", Origin.EXTERNAL),
        ({"tsconfig.json": '{"compilerOptions": {"baseUrl": "lib", "paths": {"x": ["b"]}}}'}, "x", "lib/b.ts"),
        ({"tsconfig.json": '{"compilerOptions": {"rootDirs": ["src", "lib"]}}', "lib/c.ts": ""}, "./c", "lib/c.ts"),
        (
            {
                "tsconfig.json": '\ufeff{ // shared\n "extends": ["./config/base"], }',
                "config/base.json": '{"compilerOptions": {/* "//" */ "paths": {"x/*": ["../lib/*",]}}}',
            },
            "x/b",
            "lib/b.ts",
        ),
        (
            {
                "tsconfig.json": '{"extends": "@co/config/base.json"}',
                "config/package.json": '{"name": "@co/config"}',
                "config/base.json": '{"compilerOptions": {"paths": {"x/*": ["${configDir}/lib/*"]}}}',
            },
            "x/b",
            "lib/b.ts",
        ),
        (
            {
                "tsconfig.json": '{"files": [], "references": [{"path": "./node.json"}, {"path": "./app.json"}]}',
                "node.json": '{"include": ["tools"], "compilerOptions": {"paths": {"x/*": ["./src/*"]}}}',
                "app.json": '{"include": ["src/**/*"], "compilerOptions": {"paths": {"x/*": ["./lib/*"]}}}',
            },
            "x/b",
            "lib/b.ts",
        ),
        ({"package.json": '{"imports": {"#lib/*": {"default": "./lib/*.js"}}}'}, "#lib/b", "lib/b.ts"),
    ],
)
def test_aliases_come_from_the_config(configs, specifier, expected):
    assert resolved({"src/b.ts": "", "lib/b.ts": "", **configs}, "src/a.ts", specifier) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{",
        "[]",
        "[" * 100_000,
        '{"extends": "./tsconfig.json", "references": [{"path": "."}, 1]}',
        '{"compilerOptions": {"paths": {"x": 1, "y": [null]}, "baseUrl": 2}, "include": {}}',
        '{"name": 1, "exports": [[]], "imports": 1, "workspaces": {"packages": 1}, "dependencies": []}',
    ],
    ids=range(7),
)
def test_a_malformed_manifest_counts_as_absent(text):
    files = {"tsconfig.json": text, "package.json": text, "b.ts": ""}
    assert resolved(files, "a.ts", "./b") == "b.ts"
    assert resolved(files, "a.ts", "x") is Origin.EXTERNAL


@pytest.mark.parametrize(
    ("manifest", "specifier", "expected"),
    [
        ("", "kit", "libs/kit/src/index.ts"),
        ('"main": "dist/cjs/tools.js"', "kit", "libs/kit/src/tools.ts"),
        ('"exports": {"types": "./dist/tools.d.ts"}', "kit", "libs/kit/src/tools.ts"),
        ('"exports": {"./t": {"import": "./src/tools.ts"}}', "kit/t", "libs/kit/src/tools.ts"),
        ('"exports": {"./*": "./build/*.mjs"}', "kit/tools", "libs/kit/src/tools.ts"),
        ('"exports": {".": "./src/index.ts"}', "kit/tools", Origin.MISSING),
        ('"exports": {"./x": "./dist/bundled.js"}', "kit/x", Origin.EXTERNAL),
        ("", "kit/src/tools", "libs/kit/src/tools.ts"),
    ],
)
def test_a_workspace_package_leads_to_its_sources(manifest, specifier, expected):
    files = {
        "pnpm-workspace.yaml": "packages:\n  - 'libs/*'\n",
        "libs/kit/package.json": f'{{"name": "kit", {manifest}}}',
        "libs/kit/src/index.ts": "",
        "libs/kit/src/tools.ts": "",
    }
    assert resolved(files, "app.ts", specifier) == expected


@pytest.mark.parametrize(
    ("workspaces", "version", "expected"),
    [
        ('["kit", "app"]', "^1.0.0", "kit/index.ts"),
        ('["kit"]', "^1.0.0", Origin.EXTERNAL),
        ("[]", "file:../kit", "kit/index.ts"),
        ('["kit", "app"]', "npm:other@1", Origin.EXTERNAL),
    ],
)
def test_only_a_linked_package_is_the_repositorys(workspaces, version, expected):
    files = {
        "package.json": f'{{"workspaces": {workspaces}}}',
        "kit/package.json": '{"name": "kit"}',
        "kit/index.ts": "",
        "app/package.json": f'{{"dependencies": {{"kit": "{version}"}}}}',
    }
    assert resolved(files, "app/a.ts", "kit") == expected


def test_barrels_defaults_and_namespaces_are_followed():
    check_calls("""
        #- kit/slug.ts
        export const slug = (title: string) => title
        export default function () {}
        function hidden() {}
        #- kit/index.ts
        export * from './slug'
        export * as all from './slug'
        export { slug as slugify, default as anonymous, default } from './slug'
        #- kit/deep/user.ts
        import first from '..'
        first()  // -> kit/slug.ts::default
        #- post.ts
        import other, { slug, slugify, anonymous, all } from './kit'
        import * as kit from './kit'
        slug('a')  // -> kit/slug.ts::slug
        slugify('a')  // -> kit/slug.ts::slug
        anonymous()  // -> kit/slug.ts::default
        other()  // -> kit/slug.ts::default
        all.slug('a')  // -> kit/slug.ts::slug
        kit.hidden()  // -> nothing
    """)


def test_dynamic_imports_are_followed():
    check_calls("""
        #- heavy.ts
        export function load() {}
        #- app.ts
        export async function start() {
          const { load } = await import('./heavy')
          load()  // -> heavy.ts::load
          ;(await import('./heavy')).load()  // -> heavy.ts::load
          import('./heavy').then((module) => module.load())  // -> heavy.ts::load
        }
    """)


def test_commonjs_is_followed_from_both_module_systems():
    check_calls("""
        #- named.js
        exports.one = function () { exports.two() }  // -> named.js::two
        module.exports.two = () => {}
        #- listed.js
        function three() {}
        module.exports = { three, four() {}, ...require('./named') }
        #- whole.js
        module.exports = function five() {}
        #- store.js
        class Store { static open() {} read() {} }
        module.exports = Store
        #- typed.ts
        function six() {}
        export = six
        #- user.js
        const { three, one: first } = require('./listed')
        const four = require('./listed').four
        const whole = require('./whole')
        const Store = require('./store')
        three()  // -> listed.js::three
        first()  // -> named.js::one
        four()  // -> listed.js::four
        whole()  // -> whole.js::five
        require('./whole')()  // -> whole.js::five
        Store.open()  // -> store.js::Store.open
        new Store().read()  // -> store.js::Store, store.js::Store.read
        class Cache extends Store { get() { this.read() } }  // -> store.js::Store.read
        #- modern.ts
        import named from './named'
        import whole from './whole'
        import six = require('./typed')
        named.one()  // -> named.js::one
        whole()  // -> whole.js::five
        six()  // -> typed.ts::six
    """)


def test_scripts_and_ambient_declarations_are_global():
    check_calls("""
        #- types/env.d.ts
        declare function track(event: string): void
        #- types/more.d.ts
        export {}
        declare global { function audit(): void }
        #- public/util.js
        function helper() {}
        #- public/page.js
        helper()  // -> public/util.js::helper
        #- app.ts
        export {}
        track('a')  // -> types/env.d.ts::track
        audit()  // -> types/more.d.ts::audit
        helper()  // -> nothing
    """)


def test_tests_are_known_by_their_path():
    assert all(map(is_test_file, ["a.test.ts", "src/a.spec.tsx", "src/__tests__/a.js", "test/a.mjs"]))
    assert not any(map(is_test_file, ["latest.ts", "src/contest/a.ts", "testing.ts"]))


@pytest.mark.parametrize(
    ("wanted", "version", "is_linked"),
    [
        ("^7.5.1", "8.0.0-alpha.14", False), ("7", "8.1.0", False), ("~8.0.0", "8.0.0", True), (">=7", "8.0.0", True),
        ("^7 || ^8", "8.0.0", True), ("workspace:^7", "8.0.0", True), ("^7.5.1", "0.0.0-development", True),
    ],
)  # fmt: skip
def test_dependent_that_asks_for_another_major_version_gets_the_published_package(wanted, version, is_linked):
    files = {
        "package.json": '{"workspaces": ["kit", "app"]}',
        "kit/package.json": f'{{"name": "kit", "version": "{version}"}}',
        "kit/index.ts": "",
        "app/package.json": f'{{"dependencies": {{"kit": "{wanted}"}}}}',
    }
    assert resolved(files, "app/a.ts", "kit") == ("kit/index.ts" if is_linked else Origin.EXTERNAL)
