package schema

// Migration is the output of `loopllm migrate-legacy --json`.
type Migration struct {
	Into    string          `json:"into" jsonschema:"This project's store."`
	Sources []MigratedStore `json:"sources" jsonschema:"Empty if no old store was found."`
}

// MigratedStore is what was taken from one store of the Python tool.
type MigratedStore struct {
	Path         string       `json:"path"`
	Schema       int          `json:"schema"`
	Episodes     MigratedRows `json:"episodes"`
	Observations MigratedRows `json:"observations"`
	Prompts      MigratedRows `json:"prompts"`
	Weights      MigratedRows `json:"weights"`
	Plans        MigratedRows `json:"plans"`
}

// MigratedRows counts the rows of one kind.
type MigratedRows struct {
	Imported int    `json:"imported"`
	Known    int    `json:"known" jsonschema:"Imported before."`
	Kept     int    `json:"kept" jsonschema:"Not taken, because this store has its own: learned weights, or a plan that was worked on here."`
	Damaged  int    `json:"damaged" jsonschema:"Skipped, because they could not be read."`
	Damage   string `json:"damage,omitempty" jsonschema:"What is wrong with the first of those."`
}
