from tests.support.reviews import check_review


def test_a_new_error_concerns_those_who_drop_errors_or_tell_them_apart():
    check_review("""
        #- go.mod
        module example.com/shop
        #- store.go
        package shop
        import "errors"
        var ErrGone, ErrBusy = errors.New("gone"), errors.New("busy")
        func Load(id int) (string, error) {
            if id == 0 { return "", ErrGone }
        +   if id == 1 { return "", ErrBusy }
            return "", nil
        }
        #- use.go
        package shop
        import "errors"
        func drops() string {
            name, _ := Load(1)  // affected [new-exception]: does not handle the error
            return name
        }
        func passes() error {
            _, err := Load(1)  // affected: takes the error
            return err
        }
        func tells() bool {
            _, err := Load(1)  // affected [new-exception]: but not the new `ErrBusy`
            return errors.Is(err, ErrGone)
        }
    """)


def test_a_new_panic():
    check_review("""
        #- store.go
        package shop
        func Open(name string) {
        +   if name == "" { panic("no name") }
        }
        #- use.go
        package shop
        func bare() {
            Open("")  // affected [new-exception]: does not recover from the panic
        }
        func ready() {
            defer func() { recover() }()
            Open("")  // affected: recovers
        }
    """)


def test_a_constant_that_is_put_before_others_shifts_them():
    check_review("""
        #- level.go
        package shop
        const (
            Low = iota
        +   Middle
            High
        )
        #- use.go
        package shop
        func low() int { return Low }  // nothing
        func high() int { return High }  // affected [value-changed]: now `2`, was `1`
    """)


def test_named_types_and_elements_must_be_the_same():
    check_review("""
        #- store.go
        package shop
        type Cents int
        - func Pay(amount int) {}
        + func Pay(amount Cents) {}
        - func Tag(names []string) {}
        + func Tag(names []int) {}
        #- use.go
        package shop
        func use(amount int, names []string) {
            Pay(amount)  // breaks [wrong-type]
            Pay(3)  // affected
            Tag(names)  // breaks [wrong-type]
            Tag(nil)  // affected
        }
    """)


def test_a_result_that_goes_is_not_null():
    check_review("""
        #- store.go
        package shop
        type Item struct{}
        - func Touch() *Item { return &Item{} }
        + func Touch() {}
        func use() { Touch() }  // affected: does not use the result
    """)
