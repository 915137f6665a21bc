package errors

func AsType[E any](error) (E, bool)
func New(string) error
