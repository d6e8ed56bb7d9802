// Package schema holds every type that crosses a process boundary: command
// output, MCP tools and the config file. JSON Schemas and TypeScript types are
// generated from these structs by `make generate`.
package schema

// Version is the product's version. The extension and the changelog must agree with it.
const Version = "0.1.0"
