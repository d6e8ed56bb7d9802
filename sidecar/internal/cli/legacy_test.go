//go:build unix

package cli_test

import (
	"database/sql"
	"slices"
	"testing"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/testkit"
)

func TestDoctorLeadsToAnImportThatNeverReachesTheGate(t *testing.T) {
	p := approvedProject(t, "unit: "+passingTAP)
	p.Write(testkit.Files{"main.go": "package changed\n"})
	p.Commit("Change the package")
	old := testkit.Must(sql.Open("sqlite", p.outside.Path("home/store.db")))
	defer old.Close()
	testkit.Must(old.Exec(`CREATE TABLE schema_version AS SELECT 6 AS version;
		CREATE TABLE episodes AS SELECT 1 AS id, 'change the package' AS goal, 1.0 AS score_final, '2026-01-01' AS recorded_at, ? AS commit_sha, ? AS artifact_ref`,
		p.Git("rev-parse", "HEAD"), "tree:"+p.Git("rev-parse", "HEAD^{tree}")))
	examined := func() schema.Examination {
		checks := asJSON[schema.Diagnosis](p, 0, "doctor").Checks
		return checks[slices.IndexFunc(checks, func(each schema.Examination) bool { return each.Name == "old store" })]
	}
	wantText(t, examined().Fix, "migrate-legacy")
	wantText(t, asJSON[schema.Paths](p, 0, "paths").LegacyStore, "store.db")

	stdout, _ := p.want(0, "migrate-legacy")
	wantText(t, stdout, "schema 6", "episodes      1 imported")
	if again := asJSON[schema.Migration](p, 0, "migrate-legacy", "--force").Sources[0].Episodes; again != (schema.MigratedRows{Known: 1}) || examined().Status != schema.HealthOK {
		t.Errorf("got %+v and %+v", again, examined())
	}
	stdout, _ = p.want(0, "recall", "package")
	wantText(t, stdout, "change the package", "Testimony")
	p.want(4, "status")
	p.want(1, "audit-gate", "--since", "HEAD~1", "--require-verified")
}
