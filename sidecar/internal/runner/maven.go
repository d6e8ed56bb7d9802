package runner

func prepareMaven(l *launch) error {
	if l.has("pom.xml") || l.mentions("mvn") {
		l.expect(&reportFiles{source: "Maven Surefire", find: func() []string {
			return findInOutputFolders(l.spec.Dir, "target", "{surefire,failsafe}-reports/TEST-*.xml")
		}})
	}
	return nil
}
