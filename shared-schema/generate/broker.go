package main

import schema "loopllm/shared-schema"

func broker() area {
	return area{
		strict: []any{
			schema.BrokerNoArgs{}, schema.BrokerOpenArgs{}, schema.BrokerCloseArgs{}, schema.BrokerRepoInfoArgs{},
			schema.BrokerListArgs{}, schema.BrokerReadArgs{}, schema.BrokerSearchArgs{}, schema.BrokerDiffArgs{},
			schema.BrokerEditArgs{}, schema.BrokerCreateArgs{}, schema.BrokerDeleteArgs{}, schema.BrokerRenameArgs{},
			schema.BrokerTestArgs{}, schema.BrokerSubmitArgs{},
		},
		open: []any{
			schema.BrokerInfo{}, schema.BrokerCatalog{}, schema.BrokerOpened{}, schema.BrokerClosed{}, schema.BrokerRepoInfo{},
			schema.BrokerListed{}, schema.BrokerRead{}, schema.BrokerFound{}, schema.BrokerDiff{}, schema.BrokerChanged{},
			schema.BrokerTested{}, schema.BrokerSubmitted{},
			schema.BrokerRepository{}, schema.BrokerTask{}, schema.BrokerGrant{}, schema.BrokerAccess{}, schema.BrokerHandoff{}, schema.BrokerService{},
		},
		enums: [][]any{
			{schema.BrokerInspect, schema.BrokerCode, schema.BrokerReview},
			{schema.PhaseCoding, schema.PhaseReview},
			{schema.Ship, schema.NoShip},
		},
	}
}
