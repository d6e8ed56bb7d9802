// Command bench measures loopllm beside a peer or a floor and prints Markdown
// tables. A wrong answer fails the run. A missed target is only reported, since
// a busy machine can cause one.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	binary := flag.String("binary", "bin/loopllm", "the loopllm to measure")
	peer := flag.String("peer", "", "the command that starts the Python tool's MCP server; it must not fork")
	only := flag.String("only", "", "measure only the rows whose name contains this")
	flag.Parse()
	if err := run(*binary, *peer, *only); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(binary, peer, only string) (err error) {
	chosen := choose(experiments(), only)
	if len(chosen)+len(sweepGroups(only)) == 0 {
		return fmt.Errorf("no row's name contains %q", only)
	}
	// Catching SIGPIPE lets the clean-up run when the table is piped to head.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	defer stop()
	l, err := openLab(binary, peer)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.close()) }()

	machine, err := describeMachine(ctx, l)
	if err != nil {
		return err
	}
	fmt.Println(machine)
	if len(chosen) > 0 {
		fmt.Printf("\n### Targets and limits\n\n%s\n", tableHead)
	}
	for _, each := range chosen {
		result, err := each.measure(ctx, l)
		if err != nil {
			return fmt.Errorf("%s: %w", each.name, err)
		}
		for _, row := range each.rows {
			fmt.Println(tableRow(each, row, result))
		}
	}
	return sweep(ctx, l, only)
}
