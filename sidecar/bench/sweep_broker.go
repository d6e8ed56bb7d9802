package main

func brokerToolRows() []sweepRow {
	const (
		review = "loopllm broker review"
		grant  = "loopllm broker workspace grant --task $task_id"
		policy = `sh echo '{"version":2,"write":{"include":["**"]},"create":{"directories":["."]},"checks":["tests"]}' >.git/policy.json`
		open   = `broker workspace_open {"repository_id":"$repository_id","task_id":"$task_id","request_id":"$fresh","mode":`
		token  = ` {"workspace_token":"$workspace_token"`
		once   = token + `,"request_id":"$fresh"`
		write  = once + `,"path":"scratch.txt"`
		hashed = write + `,"expected_sha256":"$sha256"`
		tidy   = "sh rm -f scratch.txt moved.txt"
	)
	inspect, freeze := open+`"inspect"}`, open+`"review"}`
	inspecting, reviewing := steps(review, inspect), steps(review, freeze)
	coding := steps(review, policy, "loopllm broker repository add --repo . --repository $repository_id --policy .git/policy.json",
		"loopllm broker task phase --phase coding --task $task_id", grant, open+`"code","write_grant":"$write_grant"}`)
	written := steps(tidy, "sh echo old >scratch.txt", `broker read`+token+`,"path":"scratch.txt"}`)
	forget := steps(tidy, "loopllm broker repository remove --repository $repository_id")

	status, ping := gitStatusFloor(), floor{"ping", "broker ping", `^{}`}
	names := floor{"git ls-files", "git ls-files --cached --others --exclude-standard", addedFile}
	diff := floor{"git diff", "git diff HEAD", `\+This is version`}
	return []sweepRow{
		{do: `broker service_info`, want: `"registered_tasks":[1-9]`, beside: ping, given: steps(review)},
		{do: `broker repository_list`, want: `"phase":"review"`, beside: ping, given: steps(review)},
		{do: inspect, want: `"already_applied":false`, beside: ping, given: steps(review)},
		{do: `broker workspace_close` + once + `}`, want: `"already_applied":false`, beside: ping, given: steps(review), each: steps(inspect)},
		{do: `broker repo_info` + token + `}`, want: `A ` + addedFile, beside: status, given: inspecting},
		{do: `broker repo_info` + token + `}`, note: "frozen", want: `"candidate_digest":"$now"`, beside: status, given: reviewing},
		{do: `broker list_files` + token + `}`, want: sourcePath(1), beside: names, given: inspecting},
		{do: `broker list_files` + token + `}`, note: "frozen", want: sourcePath(1), beside: names, given: reviewing},
		{do: `broker git_diff` + token + `}`, want: `b/` + addedFile, beside: diff, given: inspecting, each: steps(editTree)},
		{do: `broker git_diff` + token + `}`, note: "frozen", want: `b/` + addedFile, beside: diff, given: steps(review), each: steps(editTree, review, freeze)},
		{do: `broker edit` + hashed + `,"old_text":"old","new_text":"new"}`, want: `\+new`, beside: ping, given: coding, each: written, undo: forget},
		{do: `broker create_file` + write + `,"content":"new"}`, want: `\+new`, beside: ping, given: coding, each: steps(tidy), undo: forget},
		{do: `broker delete_file` + hashed + `}`, want: `-old`, beside: ping, given: coding, each: written, undo: forget},
		{do: `broker rename_file` + hashed + `,"new_path":"moved.txt"}`, want: `"new_path":"moved.txt"`, beside: ping, given: coding, each: written, undo: forget},
		{do: `broker run_tests` + token + `}`, want: verified, beside: status, given: coding, each: steps(editTree), undo: forget, testing: true},
		{do: `broker submit_review` + token + `,"verdict":"ship","summary":"It is sound."}`, want: `"tree":"$now".*"stale":false`, beside: status, given: steps(review), each: steps(freeze)},
	}
}
