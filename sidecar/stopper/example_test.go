package stopper_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"loopllm/sidecar/stopper"
)

func ExampleStopper_ShouldContinue() {
	ctx := context.Background()
	stop, err := stopper.New(ctx, stopper.Task{Goal: "Write the release note", Threshold: 0.9})
	if err != nil {
		log.Fatal(err)
	}
	for _, grade := range []float64{0.4, 0.7, 0.95, 0.99} {
		if !stop.ShouldContinue(ctx, stopper.Step{Score: &grade}) {
			break
		}
	}
	fmt.Println(stop.Last().StopReason, "at step", stop.Last().Steps, stop.Close())
	// Output: goal_reached at step 3 <nil>
}

func ExampleStopper_Route() {
	ctx := context.Background()
	stop, err := stopper.New(ctx, stopper.Task{Goal: "Extract the order", Fields: []string{"id", "total"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, draft := range []string{`{"id": 7}`, `{"id": 7, "total": 12.5}`} {
		fmt.Println(stop.Route(ctx, stopper.Step{Output: draft}, "write", "publish"), stop.Last().Deficiencies)
	}
	// Output:
	// write [The field "total" is missing.]
	// publish []
}

func ExampleController() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "example-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	controller, err := stopper.Open(ctx, filepath.Join(folder, "loops.db"))
	if err != nil {
		panic(err)
	}
	defer controller.Close()

	loop, err := controller.Start(ctx, stopper.Task{Goal: "Answer in SQL", Type: "sql", Model: "small"})
	for going := true; going && err == nil; {
		var decision stopper.Decision
		decision, err = loop.Step(ctx, stopper.Step{Score: new(0.5)})
		going = decision.Continue
	}
	if err != nil {
		panic(err)
	}
	summary, err := loop.End(ctx)
	fmt.Println(summary.StopReason, summary.Converged, summary.Status, err)
	// Output: plateau false unverified <nil>
}

func ExampleVerify() {
	verdict, err := stopper.Verify(context.Background(), ".", stopper.VerifyOptions{Claim: "All tests pass."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.Status, verdict.Summary)
}
