package runner

import (
	"os"
	"path/filepath"
	"testing"

	"loopllm/sidecar/internal/testkit"
)

const redJUnit = `<testsuite name="shop.CartTest" tests="2" failures="1"><testcase classname="shop.CartTest" name="adds"/>
<testcase classname="shop.CartTest" name="totals"><failure message="wrong total">at shop.CartTest.totals(CartTest.java:4)</failure></testcase></testsuite>`

func TestReportFiles(t *testing.T) {
	files := testkit.Files{"new.txt": redJUnit, "out/old.xml": redJUnit, "app/src/test/java/shop/CartTest.java": "", "app/src/test/java/other/CartTest.java": ""}
	failures := []string{"app/src/test/java/shop/CartTest.java:4 totals: wrong total"}
	play(t, nil, []scenario{
		{
			name: "only the new one counts", files: files, command: "cp new.txt out/new.xml", report: "**/*.xml",
			counts: [4]int{1, 1}, failures: failures, source: namedSource, exitsZero: true,
		},
		{name: "left by an earlier run", files: files, command: "true", report: "out/*.xml", problem: "earlier run", exitsZero: true},
		{name: "never written", command: "true", report: "r.xml", problem: "wrote no report", exitsZero: true},
		{name: "unreadable", command: "echo '<testsuite' > r.xml", report: "r.xml", problem: "r.xml: ", exitsZero: true},
		{
			name: "printed as well", command: `printf '1..1\nok 1 adds\n' | tee r.tap`, report: "r.tap",
			counts: [4]int{1}, source: namedSource, exitsZero: true,
		},
		{
			name: "found in Maven's folder and named too", files: with(files, testkit.Files{"pom.xml": ""}), report: "**/TEST-*.xml",
			command: "mkdir -p app/target/surefire-reports && cp new.txt app/target/surefire-reports/TEST-a.xml",
			counts:  [4]int{1, 1}, failures: failures, source: "Maven Surefire", exitsZero: true,
		},
	})
}

func TestGradleRunsAnUpToDateTaskAgain(t *testing.T) {
	const junit, hamcrest = "/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"
	if _, err := os.Stat(junit); err != nil || os.Getenv("LOOPLLM_TEST_GRADLE") == "" {
		t.Skip("slow: set LOOPLLM_TEST_GRADLE, with Gradle and Debian's junit4 installed")
	}
	testkit.Need(t, "gradle")
	project := testkit.NewFolder(t, testkit.Files{
		"settings.gradle":             "",
		"build.gradle":                "apply plugin: 'java'\ndependencies { testImplementation files('" + junit + "', '" + hamcrest + "') }",
		"src/test/java/CartTest.java": "public class CartTest { @org.junit.Test public void adds() {} }",
		"test.sh":                     "#!/bin/sh\ngradle --offline --no-daemon --console=plain test",
	})
	env := []string{"GRADLE_USER_HOME=" + filepath.Join(t.TempDir(), "gradle")}
	direct := scenario{command: "gradle --offline --no-daemon --build-cache test", env: env, counts: [4]int{1}, source: "Gradle", exitsZero: true}
	direct.check(t, execute(t, project, direct))
	direct.check(t, execute(t, project, direct))
	project.Run("env", env[0], "./test.sh")
	if got := execute(t, project, scenario{command: "./test.sh", env: env}); got.Report.Passed != 0 {
		t.Errorf("an up-to-date task behind a script counted: %+v", got.Evidence)
	}
}
