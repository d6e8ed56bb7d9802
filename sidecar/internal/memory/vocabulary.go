package memory

import "strings"

// filler is English that carries no subject.
const filler = " a about after all also am an and any are as at be because been before being but by can could did do does " +
	"doesn don for from had has have how i if in into is isn it its just let ll me more my no not now of on one only or other our out please " +
	"s should so some t than that the their them then there these they this those to too up us ve was we were what when where which while " +
	"who why will with would you your "

// everyday is what nearly any task says, which makes no two alike.
const everyday = " add added adding application broken bug bugs build change changes check checks code correct correctly create error errors " +
	"example expected fail failed failing fails failure feature file files fix fixed fixes fixing function functions get handle implement " +
	"implementation improve issue like make makes method need needs new pass passes passing problem project refactor remove return returns run " +
	"see set something support task test tests thing things try update use used using want work working works write "

func isFiller(word string) bool { return lists(filler, word) }

func isEveryday(word string) bool { return isFiller(word) || lists(everyday, word) }

func lists(list, word string) bool {
	return strings.Contains(list, " "+word+" ")
}
