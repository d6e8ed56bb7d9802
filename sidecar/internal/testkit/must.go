package testkit

// Must is for a test's set-up, where an error leaves nothing to test.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
