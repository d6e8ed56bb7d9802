package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/dag"
	"loopllm/sidecar/internal/llm"
	"loopllm/sidecar/internal/loop"
	"loopllm/sidecar/internal/memory"
	"loopllm/sidecar/internal/plain"
	"loopllm/sidecar/internal/refine"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/verify"
	"loopllm/sidecar/internal/workspace"
)

const (
	maxNodes     = 5000
	maxPlanBytes = 8 << 20
	maxNameBytes = 100
)

// Splitter is the model that splits a goal, and how long it may take. Without a model, the agent is asked to.
type Splitter struct {
	Model llm.Model
	Limit time.Duration
}

// Compile checks a graph and stores it as a plan.
func (e *Engine) Compile(ctx context.Context, ws *workspace.Workspace, args schema.DagCompileArgs, splitter Splitter) (result schema.DagCompiled, err error) {
	made, err := newDraft(ctx, ws, schema.LoopStartArgs{Goal: args.Goal, TaskType: args.TaskType, ModelID: args.ModelID})
	if err != nil {
		return result, err
	}
	made.plan.Kind, made.plan.Pinned, result.Checks = "dag", args.Workspace != "", made.checks
	if result.SimilarEpisodes, err = memory.Similar(ctx, ws.Store, made.plan.Goal); err != nil {
		return result, err
	}
	if len(args.Nodes) == 0 {
		if problem := made.split(ctx, splitter); problem != nil {
			return made.askAgent(result, problem), ctx.Err()
		}
	} else if err := made.arrange(asTasks(args.Nodes)); err != nil {
		return result, err
	}
	stored, err := made.save(ctx)
	if err != nil {
		return result, err
	}
	result.Dag, err = e.describe(ctx, stored, 0)
	result.Guidance = made.guidance("Call loopllm_dag_ready for the nodes to work on, and loopllm_dag_submit after each.")
	return result, err
}

// draft is a plan that is not stored yet.
type draft struct {
	ws    *workspace.Workspace
	plan  store.Plan
	nodes []store.Node
	// artifact is what a node produces unless it says otherwise.
	artifact schema.Artifact
	checks   []string
}

func newDraft(ctx context.Context, ws *workspace.Workspace, args schema.LoopStartArgs) (*draft, error) {
	whole, err := loop.Draft(args, ws)
	if err != nil {
		return nil, err
	} else if max(len(whole.TaskType), len(whole.ModelID)) > maxNameBytes {
		return nil, fmt.Errorf("task_type and model_id take at most %d bytes each", maxNameBytes)
	}
	made := &draft{ws: ws, artifact: whole.Artifact, plan: store.Plan{
		ID: whole.ID, Scope: scope(ws), Root: ws.Root, Goal: whole.Goal, TaskType: whole.TaskType, ModelID: whole.ModelID,
		ConfidenceThreshold: defaultConfidence, CreatedAt: whole.StartedAt,
	}}
	if ws.Repo != nil {
		now, err := verify.Now(ctx, ws)
		if err != nil {
			return nil, err
		}
		made.plan.Trees = map[string]store.PlanTree{ws.Root: {First: now, Last: now}}
	}
	made.checks, err = verify.ApprovedChecks(ws)
	return made, err
}

func (d *draft) save(ctx context.Context) (store.PlanReader, error) {
	if _, err := d.ws.Store.AddPlan(ctx, d.plan, d.nodes); err != nil {
		return store.PlanReader{}, err
	}
	return d.ws.Store.Plan(ctx, d.plan.ID)
}

func asTasks(nodes []schema.NodeSpec) []schema.PlanTaskSpec {
	tasks := make([]schema.PlanTaskSpec, len(nodes))
	for i, node := range nodes {
		tasks[i].NodeSpec = node
	}
	return tasks
}

// arrange checks the nodes and puts them in dependency order.
func (d *draft) arrange(given []schema.PlanTaskSpec) error {
	switch {
	case len(given) == 0:
		return errors.New("a plan needs at least one task")
	case len(given) > maxNodes:
		return fmt.Errorf("a plan takes at most %d nodes, and this one has %d", maxNodes, len(given))
	case sizeOf(given) > maxPlanBytes:
		return errors.New("the nodes are over 8 MiB together")
	}
	specs, graph := slices.Clone(given), make([]dag.Node, len(given))
	for i := range specs {
		specs[i].ID = cmp.Or(strings.TrimSpace(specs[i].ID), fmt.Sprint("node-", i+1))
		if err := d.complete(&specs[i]); err != nil {
			return fmt.Errorf("node %.100q: %w", specs[i].ID, err)
		}
		graph[i] = dag.Node{ID: specs[i].ID, Title: specs[i].Title, Needs: specs[i].Dependencies}
	}
	if err := dag.Resolve(graph); err != nil {
		return err
	}
	order, err := dag.Order(graph)
	if err != nil {
		return err
	}
	d.nodes = make([]store.Node, len(order))
	byID := make(map[string]*store.Node, len(order))
	for position, i := range order {
		node := &d.nodes[position]
		*node = store.Node{PlanTaskSpec: specs[i], Position: position, Waiting: len(graph[i].Needs), State: schema.NodeReady}
		node.Dependencies, byID[node.ID] = graph[i].Needs, node
		for _, need := range node.Dependencies {
			node.State, byID[need].Dependents = schema.NodePending, append(byID[need].Dependents, node.ID)
		}
	}
	return nil
}

var errNoModel = errors.New("no model is set up")

func (d *draft) split(ctx context.Context, splitter Splitter) error {
	if splitter.Model == nil {
		return errNoModel
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(splitter.Limit, llm.DefaultTimeout))
	defer cancel()
	tasks, err := refine.Split(ctx, splitter.Model, d.plan.Goal)
	if err != nil {
		return err
	}
	nodes := make([]schema.NodeSpec, len(tasks))
	for i, task := range tasks {
		nodes[i] = schema.NodeSpec{ID: task.ID, Title: task.Title, Description: task.Description, Dependencies: task.Dependencies}
	}
	return d.arrange(asTasks(nodes))
}

func (d *draft) askAgent(result schema.DagCompiled, problem error) schema.DagCompiled {
	result.Dag = schema.Dag{
		Goal: plain.Clip(d.plan.Goal, goalShown), TaskType: d.plan.TaskType, ModelID: d.plan.ModelID, Root: d.plan.Root,
		Ready: []string{}, Nodes: map[string]schema.PlanNode{},
		Guidance: "No plan was made (" + plain.Clip(problem.Error(), shownBytes) + "). Split the goal yourself, and call loopllm_dag_compile again with nodes.",
	}
	result.Progress = schema.PlanProgress{State: schema.PlanOpen, Evidence: map[string]int{}}
	result.Mode, result.Instructions = "agent_execute", splitInstructions
	return result
}
