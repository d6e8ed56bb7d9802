package gauge

func english() language {
	return language{
		glue: `a an the to of in on at by for from with into onto as is are was were be been being am it its it's this that these those there here
			i i'm i've i'd me my we we're our us you your they them their he she do does did done have has had can could will would may not no
			or but so than up out about over all any each both very really just also too please thanks thank hi hello help kindly appreciate
			now then which who get got like one more most much well way time`,
		generic: `code bug bugs issue issues problem problems function functions method methods class file files feature app application project
			program script task work works context background requirement requirements constraint constraints specific specifically detail details
			detailed output input result results behavior behaviour steps goal purpose precise clear criteria symbol line using use description
			include style tone length step step-by-step numbered concise accurate correct concrete explicit relevant quality response answer text`,
		action: `fix implement make update change modify refactor support handle allow enable build set show display validate parse cache log
			optimize optimise improve clean debug resolve document configure integrate migrate rewrite redesign deploy reduce speed sort prevent`,
		action | adds:             `add introduce`,
		action | adds | moves:     `write save put export`,
		action | creates:          `create generate scaffold`,
		action | definite:         `replace delete remove drop revert bump upgrade downgrade pin disable inline deprecate`,
		action | definite | moves: `rename move copy split extract`,
		adds:                      `new called named`,
		expected: `should shouldn't must mustn't shall ought expect expects expected expecting want wanted desired instead supposed ensure so_that
			make_sure needs_to need_to has_to rather_than`,
		outcome: `return returns returned raise raises throw throws print prints printed exit exits respond responds reject rejects accept accepts
			yield yields emit emits redirect redirects produce produces shows displays gives outputs becomes persists`,
		observed: `currently actual actually observed fail fails failed failing failure crash crashes crashed crashing error errors exception traceback
			panic panics hangs freezes broken breaks wrong incorrect incorrectly unexpected doesn't does_not isn't is_not cannot can't won't
			regression leaks flaky ignores ignored right_now i_get times_out no_longer`,
		condition: `when whenever if after before unless until while since because given reproduce reproduction repro`,
		limit: `at_least at_most no_more more_than less_than exactly only never always without within maximum minimum max min limit up_to
			don't do_not keep preserve unchanged avoid compatible`,
		check:    `test tests pass passes passing verify assert asserts done_when acceptance benchmark lint pytest jest vitest coverage`,
		shape:    `json csv yaml xml markdown table format formatted schema bullet bullets list paragraph paragraphs sentences words`,
		example:  `example examples e.g such_as for_instance`,
		edge:     `empty null nil none invalid missing negative duplicate duplicates edge otherwise malformed timeout concurrent`,
		audience: `audience readers beginners experts children students customers executives developers`,
		priority: `first priority important optional optionally`,
		vague: `some something stuff thing things somehow somewhere whatever anything everything better nicer nice good cool properly
			etc various cleaner faster weird`,
		hedge: `maybe perhaps probably possibly potentially might not_sure unsure i_guess i_wonder wondering ideally imo somewhat kind_of sort_of
			be_nice be_great be_good be_useful could_be any_ideas thoughts could_we should_we we_could proposal propose proposed suggest suggestion alternatively`,
		joins:      `and plus additionally finally`,
		broad:      `entire whole across architecture system systems pipeline microservices migrate migration rewrite redesign deploy deployment integrate authentication database frontend backend infrastructure distributed`,
		asks:       `what what's why how where who which when explain is are does`,
		coding:     `code bug bugs function functions method class script api endpoint test tests app implement refactor debug python javascript typescript java rust sql error crash crashes button page database`,
		creative:   `poem story essay haiku song lyrics blog novel slogan limerick`,
		summarises: `summarize summarise summary tldr recap condense`,
		extracts:   `extract scrape pull_out`,
		transforms: `convert translate transform reformat rephrase`,
		analyses:   `analyze analyse analysis compare evaluate review assess investigate`,
	}
}
