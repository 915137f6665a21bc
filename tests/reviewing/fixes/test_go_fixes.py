"""What `--fix` writes in Go, and what it leaves."""

from tests.support.fixes import check_fixes


def test_renamed_field_and_function():
    check_fixes("""
        #- go.mod
        module example.com/mill
        #- store/store.go
        package store
        type Store struct {
            Name string
        -     Len int
        +     Size int
        }
        - func Open() Store { return Store{} }
        + func New() Store { return Store{} }
        #- plan/plan.go
        package plan
        import "example.com/mill/store"
        < var a = store.Store{Name: "a", Len: 1}
        < var b = store.Open()
        > var a = store.Store{Name: "a", Size: 1}
        > var b = store.New()
    """)


def test_moved_function_is_imported_and_the_unused_import_goes():
    check_fixes("""
        #- go.mod
        module example.com/mill
        #- store/store.go
        package store
        func Kept() {}
        - func Open() int { return 1 }
        #- disk/disk.go
        + package disk
        + func Open() int { return 1 }
        #- plan/only.go
        package plan
        < import "example.com/mill/store"
        < var a = store.Open()
        > import "example.com/mill/disk"
        > var a = disk.Open()
        #- plan/both.go
        package plan
        import (
            "fmt"

        >     "example.com/mill/disk"
            "example.com/mill/store"
        )
        < func Run() { store.Kept(); fmt.Println(store.Open()) }
        > func Run() { store.Kept(); fmt.Println(disk.Open()) }
        #- store/own.go
        package store
        >
        > import "example.com/mill/disk"
        < var b = Open()
        > var b = disk.Open()
    """)


def test_renamed_package():
    check_fixes("""
        #- go.mod
        module example.com/mill
        #- store/store.go -> disk/store.go
        - package store
        + package disk
        type File struct{}
        func Open() File { return File{} }
        #- plan/a.go
        package plan
        < import "example.com/mill/store"
        < var a store.File = store.Open()
        > import "example.com/mill/disk"
        > var a disk.File = disk.Open()
        #- plan/b.go
        package plan
        < import s "example.com/mill/store"
        > import s "example.com/mill/disk"
        var b = s.Open()
    """)


def test_internal_package_and_unexported_name_are_not_reached_for():
    check_fixes("""
        #- go.mod
        module example.com/mill
        #- store/store.go
        package store
        - func Open() int { return 1 }
        - func Close() string { return "" }
        + func shut() string { return "" }
        #- store/internal/disk/disk.go
        + package disk
        + func Open() int { return 1 }
        #- plan/a.go
        package plan
        import "example.com/mill/store"
        var a = store.Open()
        var b = store.Close()
    """)
