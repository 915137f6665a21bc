package fmt

type Stringer interface{ String() string }

// As a lone argument, a call of one of these is known to be one value.
func Errorf(string, ...any) error
func Sprint(...any) string
func Sprintf(string, ...any) string
