"""Packages, modules, workspaces and build variants."""

import pytest

from reviewbot.languages.go.modules import GoModules
from reviewbot.languages.go.variants import can_build, read_header
from reviewbot.languages.language import Origin
from tests.support.calls import check_calls
from tests.support.memory import MemoryFiles


def test_an_import_binds_the_name_in_the_package_clause():
    check_calls("""
        #- service/go.mod
        module example.com/atlas/v2
        #- service/tile-math/a_generator.go
        //go:build ignore

        package main
        func Count() {}
        #- service/tile-math/zoom.go
        package tiles
        func Count() {}
        #- service/plain.go
        package atlas
        import "example.com/atlas/v2/tile-math"
        func plain() { tiles.Count() } // -> service/tile-math/zoom.go::Count
        #- service/aliased.go
        package atlas
        import tm "example.com/atlas/v2/tile-math"
        func aliased() { tm.Count() } // -> service/tile-math/zoom.go::Count
        #- service/dotted.go
        package atlas
        import . "example.com/atlas/v2/tile-math"
        func dotted() { Count() } // -> service/tile-math/zoom.go::Count
        #- service/none.go
        package atlas
        func none() { Count() } // -> nothing
    """)


def test_a_package_and_its_external_tests_are_two_scopes():
    check_calls("""
        #- go.mod
        module fare
        #- price.go
        package fare
        func price() { helper() } // -> nothing
        #- export_test.go
        package fare
        func helper() { price() } // -> price.go::price
        func Exposed() {}
        #- outside_test.go
        package fare_test
        import "fare"
        func price() { fare.Exposed() } // -> export_test.go::Exposed
        func check() { price() } // -> outside_test.go::price
    """)


def test_a_file_sees_the_variants_that_can_be_built_with_it():
    check_calls("""
        #- open_windows.go
        package files
        func open() {}
        #- open_other.go
        //go:build !windows

        package files
        func open() {}
        #- all.go
        package files
        func all() { open() } // -> open_other.go::open, open_windows.go::open
        #- watch_linux.go
        package files
        func watch() { open() } // -> open_other.go::open
    """)


LIBRARY = {"lib/go.mod": "module example.com/lib", "lib/pay/pay.go": "package pay", "app/main.go": "package main"}
APP = "module example.com/app\nrequire (\n\texample.com/lib v1.0.0 // indirect\n)\n"


def imported(files, specifier, importer="app/main.go"):
    module = GoModules(MemoryFiles(files)).resolve(importer, specifier)
    return module.files if module.origin is Origin.REPOSITORY else module.origin


@pytest.mark.parametrize(
    "link",
    [
        {"app/go.mod": APP + "replace example.com/lib => ../lib"},
        {"app/go.mod": APP + 'replace (\n"example.com/lib" v1.0.0 => ../lib/ // local\n)'},
        {"app/go.mod": "\ufeff" + APP + "replace example.com/lib=>..\\lib"},
        {"app/go.mod": APP, "go.work": "go 1.22\nuse (\n./app\n./lib\n./absent\n)"},
        {"app/go.mod": APP, "go.work": "use ./app\nreplace example.com/lib => ./lib"},
    ],
)
def test_another_module_is_linked_by_replace_or_a_workspace(link):
    assert imported(LIBRARY | link, "example.com/lib/pay") == ("lib/pay/pay.go",)


@pytest.mark.parametrize(
    "link",
    [
        {"app/go.mod": APP},
        {"app/go.mod": APP + "// replace example.com/lib => ../lib"},
        {"app/go.mod": APP + "replace example.com/lib => ../../lib"},
        {"app/go.mod": APP + "replace example.com/lib => example.com/fork v1.0.0"},
        {"app/go.mod": APP, "go.work": "use ./lib"},
        {"app/go.mod": "module (\n) => \0 replace"},
    ],
)
def test_an_unlinked_module_is_its_published_version(link):
    assert imported(LIBRARY | link, "example.com/lib/pay") is Origin.EXTERNAL


@pytest.mark.parametrize(
    ("more", "origin"),
    [
        ({}, Origin.MISSING),
        ({".gitignore": "*.log\nbin/"}, Origin.MISSING),
        ({".gitignore": "/gen/"}, Origin.EXTERNAL),
        ({".gitignore": "*.pb.go"}, Origin.EXTERNAL),
        ({"go.mod": "module example.com/m\nrequire example.com/m/gen v1.0.0"}, Origin.EXTERNAL),
        ({"gen/go.mod": "module example.com/m/gen", "gen/api/api.go": "package api"}, Origin.EXTERNAL),
    ],
)
def test_a_package_is_missing_only_when_nothing_else_could_supply_it(more, origin):
    assert imported({"go.mod": "module example.com/m"} | more, "example.com/m/gen/api") is origin


def test_with_no_go_mod_the_imports_show_the_repositorys_path():
    imports = '"github.com/me/web/render"\n"github.com/me/web/bind"\n"github.com/other/ui/render"'
    files = {"app/main.go": f"package main\nimport (\n{imports}\n)", "render/a.go": "", "bind/a.go": ""}
    assert imported(files, "github.com/me/web/render") == ("render/a.go",)
    assert imported(files, "github.com/other/ui/render") is Origin.EXTERNAL


@pytest.mark.parametrize("path", ["gopkg.in/yaml.v3", "a.io/go-yaml", "a.io/yaml-go", "a.io/yaml/v12"])
def test_an_outside_package_has_its_usual_name(path):
    assert GoModules(MemoryFiles({})).resolve("a.go", path).name == "yaml"


@pytest.mark.parametrize(
    ("name", "header", "other", "together"),
    [
        ("a_linux.go", "", "windows", False),
        ("linux.go", "", "windows", True),
        ("a_linux_arm64_test.go", "", "amd64", False),
        ("a_android.go", "", "linux && unix", True),
        ("a.go", "//go:build !(linux || darwin)", "darwin", False),
        ("a.go", "//go:build linux && cgo || windows", "!cgo", True),
        ("a.go", "// +build linux,cgo darwin\n// +build !purego", "purego", False),
        ("a.go", "/* package b */\n//go:build ignore", "", False),
        ("a.go", "//go:build " + "(" * 500, "", True),
    ],
)
def test_build_constraints(name, header, other, together):
    read = read_header(name, f"{header}\n\npackage a\n//go:build ignore\n")
    assert (read.package, can_build(read.constraint, other)) == ("a", together)
