package testreport

// Console reads a check's combined stdout and stderr as it streams by.
type Console struct{}

// NewConsole returns a Console that has seen no output.
func NewConsole() *Console { return &Console{} }

// Line takes one line without its newline and returns what belongs in the log.
func (c *Console) Line(line []byte) (readable []byte) { return line }

// Report gives the results and names their source.
func (c *Console) Report() (report Report, source string, ok bool) { return Report{}, "", false }

// Counts gives running totals.
func (c *Console) Counts() (passed, failed, skipped int) { return 0, 0, 0 }
