package llm

// CheckProvider is an error for a name that is neither empty nor a provider's.
func CheckProvider(provider string) error {
	if provider == "" || provider == ProviderAgent || provider == ProviderNone {
		return nil
	}
	_, err := builder(provider)
	return err
}
