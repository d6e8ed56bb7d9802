package main

import (
	"time"
)

// Steps that several rows need.
const (
	startLoopStep = `mcp loop_start {"goal":"Fix the rounding of totals"}`
	stepLoopStep  = `mcp loop_step {"session_id":"$session_id","step_output":"Done, the tests pass."}`
	endLoopStep   = `mcp loop_end {"session_id":"$session_id"}`
	promptJSON    = `{"prompt":"` + benchPrompt + `"}`
	interceptStep = `mcp intercept ` + promptJSON
	compileStep   = `mcp dag_compile {"goal":"Fix the totals","nodes":[{"id":"a","role":"coder","description":"Round once"}]}`
	submitStep    = `mcp dag_submit {"run_id":"$run_id","node_id":"a","step_output":"Done, the tests pass."}`
	registerStep  = `mcp plan_register {"goal":"Describe the totals","tasks":[{"id":"a","title":"Rounding","description":"Say how","artifact":"text"}]}`
	askStep       = `mcp elicitation_start {"prompt":"fix it"}`
	answerStep    = `mcp elicitation_answer {"session_id":"$session_id","answer":"The totals in basket.py"}`
	refineStep    = `loopllm refine 'a haiku' --provider mock`
	installStep   = `loopllm install-mcp --ide cursor,codex`
	uninstallStep = `loopllm uninstall-mcp`
	// A check that differs from the approved one is a finding.
	changeCheck  = `sh git checkout -q .loopllm.yml && sed -i.old "s/name: tests/env: {N: n$$}, &/" .loopllm.yml && rm .loopllm.yml.old`
	quietCheck   = `sh sed -i.old "s/run: sh [^}]*/kind: command, run: 'true'/" .loopllm.yml && rm .loopllm.yml.old`
	restoreCheck = `sh git checkout -q .loopllm.yml`

	verified = `"status":"verified".*"tree":"$now".*"passed":$tests\b`
)

func steps(list ...string) []string { return list }

// failedNode leaves a plan whose one node has used up its attempts.
func failedNode() []string {
	return steps(`mcp dag_compile {"goal":"Describe the totals","nodes":[{"id":"a","description":"Say how","artifact":"text","max_attempts":1}]}`,
		`mcp dag_submit {"run_id":"$run_id","node_id":"a","step_output":"No."}`)
}

func gitStatusFloor() floor { return floor{"git status", "git status --porcelain", addedFile} }

func versionFloor() floor { return floor{"version", "loopllm version", `$release`} }

func gitLogFloor() floor { return floor{"git log", "git log --format=%H,%T", `\w{40},\w{40}`} }

func verifyTargets() (small, large target) { return within(50 * time.Millisecond), withinTimes(4, 0) }

func commandRows() []sweepRow {
	status, start := gitStatusFloor(), versionFloor()
	log := gitLogFloor()
	checkout := floor{"a checkout, removed", `sh git checkout-index -a --prefix=../copy/ && rm -r ../copy`, ""}
	edit, fresh := steps(editTree), steps(editTree, "loopllm verify")
	small, large := verifyTargets()
	return []sweepRow{
		{do: `loopllm verify`, want: verified, beside: status, each: edit, testing: true, small: small, large: large},
		{do: `loopllm verify`, note: "on the default branch", want: verified, beside: status, given: steps("git branch -m main old", "git branch main"), each: edit, undo: steps("git branch -M old main"), testing: true, small: small, large: large},
		{do: `loopllm verify --since HEAD`, note: "a check with no output", want: `"status":"verified".*"tree":"$now".*"run":"true"`, beside: status, given: steps(quietCheck, "git commit -qm Quiet .loopllm.yml", "terminal trust"), each: edit, undo: steps("git reset -q HEAD~", restoreCheck, "terminal trust"), small: small, large: large},
		{do: `loopllm verify`, note: "1% of tests fail", want: `"status":"failed".*"failed":$failing\b`, beside: checkout, slow: true, given: steps("touch broken.txt"), each: edit, undo: steps("rm broken.txt")},
		{do: `loopllm verify --commit HEAD`, note: "a commit", want: `"status":"verified".*"passed":$tests\b`, beside: checkout, slow: true, testing: true},
		{do: `loopllm status`, want: `"stale":true`, beside: status, each: edit},
		{do: `loopllm init --yes`, want: `"approved":true`, beside: start},
		{do: `terminal trust`, want: `(?i)approved`, beside: start, each: steps(changeCheck), undo: steps(restoreCheck, "terminal trust")},
		{do: `terminal accept $id --reason agreed`, want: `(?i)accepted`, beside: start, given: steps(changeCheck, "loopllm verify"), undo: steps(restoreCheck)},
		{do: `loopllm audit`, want: `"total":5\b`, beside: log},
		{do: `loopllm audit --since first`, note: "the whole history", want: `"total":$later\b`, beside: log, slow: true},
		{do: `loopllm audit-gate --since main --require-verified`, want: `"result":"pass".*"total":5\b`, beside: log, given: steps("loopllm audit --export .loopllm/audit.json"), undo: steps("rm -r .loopllm")},
		{do: `loopllm review-pr --title 'Round the totals once'`, want: `"tree":"$now".*"reused":true`, beside: status, given: fresh},
		{do: `loopllm draft-pr`, want: `"status":"verified"`, beside: status, given: fresh},
		{do: `loopllm check-issue --title broken`, want: `"recommendation":"\w`, beside: start},
		{do: `loopllm next --local`, want: `"actions":\[{`, beside: status},
		{do: `loopllm score '` + benchPrompt + `'`, want: `"word_count":10\b`, beside: start},
		{do: refineStep, want: `"output":"\[mock`, beside: start},
		{do: `loopllm run 'a haiku' --provider mock`, want: `"output":"\[mock`, beside: start},
		{do: `loopllm tasks`, want: `haiku`, beside: start, given: steps(refineStep)},
		{do: `loopllm tasks list`, want: `haiku`, beside: start, given: steps(refineStep)},
		{do: `loopllm tasks show $task_id`, want: `haiku`, beside: start, given: steps(refineStep)},
		{do: `loopllm plans`, want: `$run_id`, beside: start, given: failedNode()},
		{do: `loopllm plans show $run_id`, want: `"state":"failed"`, beside: start, given: failedNode()},
		{do: `terminal plans retry $run_id a`, want: `ready`, beside: start, each: failedNode()},
		{do: `terminal plans skip $run_id a --reason later`, want: `skipped`, beside: start, each: failedNode()},
		{do: `loopllm recall 'quokka timeout'`, want: oldestGoal, beside: start},
		{do: `loopllm report`, want: `"rule":"flaky".*"task_type"`, beside: start},
		{do: installStep, want: `\.codex`, beside: start, each: steps(uninstallStep), undo: steps(uninstallStep)},
		{do: uninstallStep, want: `\.codex`, beside: start, each: steps(installStep)},
		{do: `loopllm doctor`, want: `Codex`, beside: status, given: steps(installStep), undo: steps(uninstallStep)},
		{do: `terminal pause`, want: `paused`, beside: start, each: steps("loopllm resume"), undo: steps("loopllm resume")},
		{do: `loopllm resume`, want: `"paused":false`, beside: start, each: steps("terminal pause")},
		{do: `loopllm migrate-legacy`, note: "no old store", want: `"sources":\[\]`, beside: start},
		{do: `loopllm gc`, want: `"kind":"logs"`, beside: start},
		{do: `loopllm paths`, want: `"root":"$root"`, beside: start},
		{do: `loopllm config`, want: `"approved":true`, beside: start},
		{do: `loopllm tools`, want: `loopllm_verify`, beside: start},
		{do: `loopllm tools search 'recall'`, want: `loopllm_recall`, beside: start},
		{do: `loopllm completion 'bash'`, want: `__start_loopllm`, beside: start},
		{do: `loopllm help`, want: `audit-gate`, beside: start},
		{do: `loopllm version`, want: `$release`, beside: floor{"git version", "git version", "git version"}},
	}
}

func hookRows() []sweepRow {
	const (
		claude = `hook {"session_id":"bench","cwd":"$root","prompt":"Fix the totals","last_assistant_message":"Done, all checks pass.","hook_event_name":`
		prompt = claude + `"UserPromptSubmit"}`
		stop   = claude + `"Stop"}`
		silent = `^{}\z`
	)
	status, idle := gitStatusFloor(), withinTimes(1.5, 10*time.Millisecond)
	return []sweepRow{
		{do: claude + `"SessionStart"}`, note: "session start", want: silent, beside: status, each: steps(editTree)},
		{do: prompt, note: "prompt", want: silent, beside: status, each: steps(editTree)},
		{do: `hook {"conversation_id":"bench","workspace_roots":["$root"],"text":"Done.","hook_event_name":"afterAgentResponse"}`, note: "response", want: silent, beside: versionFloor()},
		{do: stop, note: "stop, idle turn", want: silent, beside: status, given: steps(prompt, stop), each: steps(editTree, prompt), small: idle, large: idle},
		{do: stop, note: "stop, a changed tree", want: `verified\.`, beside: status, given: steps(prompt), each: steps(editTree), testing: true},
		{do: stop, note: "stop, a pass to reuse", want: `verified\.`, beside: status, given: steps(prompt), each: steps(editTree, "loopllm verify")},
	}
}

func toolRows() []sweepRow {
	status, ping := gitStatusFloor(), floor{"ping", "mcp ping", `^{}`}
	edit, started, compiled, registered := steps(editTree), steps(startLoopStep), steps(compileStep), steps(registerStep)
	small, large := verifyTargets()
	quick := within(5 * time.Millisecond)
	return []sweepRow{
		{do: `mcp verify`, want: verified, beside: status, each: edit, testing: true, small: small, large: large},
		{do: startLoopStep, want: `"session_id":"\w.*"similar_episodes":\[{`, beside: status, each: edit},
		{do: stepLoopStep, want: verified, beside: status, each: steps(startLoopStep, editTree), testing: true},
		{do: endLoopStep, want: `"status":"verified"`, beside: status, each: steps(startLoopStep, editTree, stepLoopStep)},
		{do: `mcp loop_status {"session_id":"$session_id"}`, want: `"stale":true`, beside: status, given: steps(startLoopStep, editTree, stepLoopStep, editTree)},
		{do: `mcp loop_resume {"session_id":"$session_id"}`, want: `"resumed":true`, beside: ping, given: started},
		{do: `mcp run_status`, want: `$session_id`, beside: ping, given: started},
		{do: `mcp recall {"query":"quokka timeout"}`, note: "a rare word", want: `"episodes":\[{[^}]*` + oldestGoal, beside: ping, large: quick},
		{do: `mcp recall {"query":"mend ` + commonWords + `"}`, note: "common words", want: `"episodes":\[{[^}]*` + oldestGoal, beside: ping, large: quick},
		{do: `mcp recall {"query":"mend ` + commonWords + `","task_type":"bugfix"}`, note: "a task type", want: `"episodes":\[{[^}]*` + oldestGoal, beside: ping, large: quick},
		{do: `mcp recall {"query":"cache","files":["` + oldestFile + `"]}`, note: "a file", want: `"episodes":\[{[^}]*` + oldestGoal, beside: ping, large: quick},

		{do: compileStep, want: `"ready":\["a"\]`, beside: status},
		{do: `mcp dag_ready {"run_id":"$run_id"}`, want: `Round once`, beside: ping, each: compiled},
		{do: submitStep, want: `"status":"verified".*"accepted":true`, beside: status, each: steps(compileStep, editTree), testing: true},
		{do: `mcp dag_status {"run_id":"$run_id"}`, want: `"state":"ready"`, beside: ping, given: compiled},
		{do: `mcp dag_merge {"run_id":"$run_id"}`, want: verified, beside: status, each: steps(compileStep, editTree, submitStep), testing: true},
		{do: registerStep, want: `"task_count":1\b`, beside: status},
		{do: `mcp plan_next {"plan_id":"$plan_id"}`, want: `Rounding`, beside: ping, each: registered},
		{do: `mcp plan_update {"plan_id":"$plan_id","task_id":"a","prompt_score":0.9,"output_score":0.9}`, want: `"output_score":0.9`, beside: ping, each: registered},
		{do: `mcp plan_list`, want: `$plan_id`, beside: ping, given: registered},
		{do: `mcp plan_delete {"plan_id":"$plan_id"}`, want: `"deleted":true`, beside: ping, each: registered, same: true},

		{do: `mcp report`, want: `"priors":\[{`, beside: ping, same: true},
		{do: `mcp suggest_config {"task_type":"analysis"}`, want: `"max_iterations":[1-9]`, beside: ping, same: true},
		{do: interceptStep, want: `"word_count":10\b`, beside: ping},
		{do: `mcp gauge ` + promptJSON, want: `"grade":"\w`, beside: ping, same: true},
		{do: `mcp classify_task ` + promptJSON, want: `"task_type":"\w`, beside: ping, same: true},
		{do: `mcp feedback {"rating":4}`, want: `"rating":4`, beside: ping, each: steps(interceptStep), same: true},
		{do: `mcp prompt_stats`, want: `"total_prompts":[1-9]`, beside: ping, same: true},
		{do: `mcp context_history`, want: `backoff`, beside: ping, same: true},
		{do: `mcp context_clear {"session_context":"old"}`, want: `"deleted":1\b`, beside: ping, slow: true, each: steps(`mcp intercept {"prompt":"fix it","session_context":"old"}`)},
		{do: `mcp analyze_prompt {"prompt":"fix it"}`, want: `"question_type"`, beside: ping, same: true},
		{do: askStep, want: `"is_complete":false`, beside: ping, same: true},
		{do: answerStep, want: `"is_complete"`, beside: ping, each: steps(askStep), same: true},
		{do: `mcp elicitation_finish {"session_id":"$session_id"}`, want: `basket\.py`, beside: ping, each: steps(askStep, answerStep)}, // the Python tool drops the answers

		{do: `mcp review_pr {"title":"Round the totals once"}`, want: `"tree":"$now".*"reused":true`, beside: status, given: steps(editTree, "loopllm verify")},
		{do: `mcp draft_pr`, want: `"status":"verified"`, beside: status, given: steps(editTree, "loopllm verify")},
		{do: `mcp check_issue {"title":"broken"}`, want: `"recommendation":"\w`, beside: ping},
		{do: `mcp next {"local":true}`, want: `"actions":\[{`, beside: status},

		{do: `mcp refine {"prompt":"a haiku"}`, note: "no model", want: `"instructions":"\w`, beside: ping},
		{do: `mcp run_pipeline {"prompt":"a haiku"}`, note: "no model", want: `"instructions":"\w`, beside: ping},
		{do: `mcp plan_tasks {"prompt":"a haiku"}`, note: "no model", want: `"instructions":"\w`, beside: ping},
		{do: `mcp verify_output {"output":"Rain on the old pond","original_prompt":"a haiku"}`, note: "no model", want: `"score":`, beside: ping},
		{do: `mcp list_tasks`, want: `haiku`, beside: ping, given: steps(refineStep)},
		{do: `mcp show_task {"task_id":"$task_id"}`, want: `haiku`, beside: ping, given: steps(refineStep)},
	}
}

func editorRows() []sweepRow {
	const (
		open  = `editor project/open {"folder":"$root"}`
		node  = ` {"id":"$run_id","node":"a","reason":"later"}`
		draft = ` {"text":"` + benchPrompt + `"}`
		shown = `"light":"\w`
	)
	status, empty := gitStatusFloor(), floor{"empty request", `editor project/close {"root":"none"}`, `^{}`}
	log := gitLogFloor()
	small, large := verifyTargets()
	return []sweepRow{
		{do: `editor initialize {"version":"$release"}`, want: `$release`, beside: empty},
		{do: open, want: shown, beside: status, each: steps("editor project/close")},
		{do: `editor project/close`, want: `^{}`, beside: empty, each: steps(open)},
		{do: `editor verify/run`, want: `"passed":$tests\b.*"status":"verified".*"tree":"$now"`, beside: status, each: steps(editTree), testing: true, small: small, large: large},
		{do: `editor loop/get {"id":"$session_id"}`, want: `the tests pass`, beside: empty, given: steps(startLoopStep, editTree, stepLoopStep)},
		{do: `editor plan/get {"id":"$run_id"}`, want: `"state":"failed"`, beside: empty, given: failedNode()},
		{do: `editor plan/setbacks` + node, want: `"deficiencies":\["\w`, beside: empty, given: failedNode()},
		{do: `editor plan/retry` + node, want: `"state":"ready"`, beside: empty, each: failedNode()},
		{do: `editor plan/skip` + node, want: `"state":"skipped"`, beside: empty, each: failedNode()},
		{do: `editor checks/approve`, want: `"approved":true`, beside: empty, each: steps(changeCheck), undo: steps(restoreCheck, "editor checks/approve")},
		{do: `editor finding/accept {"ids":["$id"],"reason":"agreed"}`, want: `"reason":"agreed"`, beside: empty, given: steps(changeCheck, "loopllm verify"), undo: steps(restoreCheck)},
		{do: `editor hooks/pause {"paused":true}`, want: `"paused":true`, beside: empty, each: steps("editor hooks/pause"), undo: steps("editor hooks/pause")},
		{do: `editor file/base {"base":"$base","path":"` + sourcePath(1) + `"}`, want: `of file 000001`, beside: floor{"git show", "git show main:" + sourcePath(1), `000001`}, given: steps("loopllm status")},
		{do: `editor audit/report`, want: `Note step 4`, beside: log},
		{do: `editor audit/export`, want: `audit\.json`, beside: log, undo: steps("rm -r .loopllm")},
		{do: `editor dashboard/get`, want: `"task_type":"bugfix"`, beside: empty},
		{do: `editor episodes/search {"query":"quokka timeout"}`, want: oldestGoal, beside: empty},
		{do: `editor prompt/score` + draft, want: `"word_count":10\b`, beside: empty},
		{do: `editor prompt/record` + draft, want: `"prompt_id":[1-9]`, beside: empty},
		{do: `editor prompt/rate {"prompt_id":$prompt_id,"rating":4}`, want: `"rating":4`, beside: empty, each: steps("editor prompt/record" + draft)},
		{do: `editor hosts/list`, want: `codex`, beside: empty},
		{do: `editor hosts/install {"hosts":["cursor","codex"]}`, want: `\.codex`, beside: empty, each: steps(uninstallStep), undo: steps(uninstallStep)},
		{do: `editor critic/choose {"model":"a/b"}`, want: `^{}`, beside: empty, each: steps("editor critic/choose"), undo: steps("editor critic/choose")},
	}
}

func brokerRows() []sweepRow {
	const (
		review     = "loopllm broker review"
		repository = " --repository $repository_id"
		task       = " --task $task_id"
		coding     = "loopllm broker task phase --phase coding" + task
		bind       = "loopllm broker task bind" + task + repository
	)
	status, start := gitStatusFloor(), versionFloor()
	known := steps(review)
	return []sweepRow{
		{do: review, want: `"candidate_digest":"$now"`, beside: status, each: steps(editTree)},
		{do: `loopllm broker token`, want: `"token":"\w`, beside: start},
		{do: `loopllm broker repository add --repo .` + repository, want: `"root":"$root"`, beside: start, given: known},
		{do: `loopllm broker repository list`, want: `"root":"$root"`, beside: start, given: known},
		{do: `loopllm broker repository resolve`, want: `"root":"$root"`, beside: start, given: known},
		{do: `loopllm broker repository disable` + repository, want: `"enabled":false`, beside: start, given: known, each: steps("loopllm broker repository enable" + repository), undo: steps("loopllm broker repository enable" + repository)},
		{do: `loopllm broker repository enable` + repository, want: `"enabled":true`, beside: start, given: known, each: steps("loopllm broker repository disable" + repository)},
		{do: `loopllm broker repository remove` + repository, want: `"enabled":false`, beside: start, each: known},
		{do: bind, want: `"bound_branch":"work"`, beside: start, given: known},
		{do: `loopllm broker task phase --phase review` + task, want: `"candidate_digest":"$now"`, beside: status, given: known, each: steps(coding, editTree)},
		{do: `loopllm broker workspace grant` + task, want: `"write_grant":"\w`, beside: start, given: steps(review, coding)},
		{do: `loopllm broker task finish` + task, want: `"completed":true`, beside: start, each: known},
	}
}

// exempt says why the rest has no row.
func exempt() map[string]string {
	const help, service = "it only prints its help", "it drives the system's service manager"
	return map[string]string{
		"loopllm broker": help, "loopllm broker repository": help, "loopllm broker task": help, "loopllm broker workspace": help, "loopllm broker service": help,
		"loopllm broker service install": service, "loopllm broker service uninstall": service, "loopllm broker service start": service, "loopllm broker service status": service,
	}
}

// measuredApart names what the sweep leaves to an experiment, and that row.
func measuredApart() map[string]string {
	return map[string]string{
		"loopllm mcp-server":     "start to tools/list",
		"loopllm rpc":            "editor, start to dashboard",
		"loopllm broker serve":   "broker read",
		"broker read":            "broker read",
		"broker search":          "broker search",
		"loopllm serve":          "REST",
		"editor project/touch":   "snapshot", // it has no answer, and sets off a snapshot
		"editor project/changed": "commit to notification",
	}
}
