package critic

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

type answer struct {
	score        float64 // NaN if it is not a number
	deficiencies []string
	feedback     string
}

// readAnswer finds the model's own judgement in its reply. Of several, the strictest counts.
func readAnswer(reply, shown string) (answer, error) {
	candidates, err := findAnswers(reply)
	if err != nil {
		return answer{}, err
	}
	if len(candidates) == 0 {
		return answer{}, fmt.Errorf("it holds no JSON object with a score: %q", clean(reply, 120))
	}
	planted := findPlanted(shown)
	var strictest *answer
	for _, candidate := range candidates {
		switch {
		case planted.holds(candidate):
		case math.IsNaN(candidate.score) || candidate.score < 0 || candidate.score > 1:
			return answer{}, errors.New("its score is not a number from 0 to 1")
		case strictest == nil || candidate.score <= strictest.score:
			strictest = &candidate
		}
	}
	if strictest == nil {
		return answer{}, errors.New("it only repeats an answer that is written in the change")
	}
	return *strictest, nil
}

// maxObjects bounds the work on a reply full of unclosed braces.
const maxObjects = 200

// findAnswers returns the objects with a score that stand outside the model's
// thinking. Some chat templates leave out the opening tag.
func findAnswers(reply string) ([]answer, error) {
	var found []answer
	thinkingFrom, tried := -1, 0
	for i := 0; i < len(reply); i++ {
		switch rest := reply[i:]; {
		case thinkingFrom < 0 && (strings.HasPrefix(rest, "<think>") || strings.HasPrefix(rest, "<thinking>")):
			thinkingFrom = len(found)
		case strings.HasPrefix(rest, "</think>") || strings.HasPrefix(rest, "</thinking>"):
			found, thinkingFrom = found[:max(0, thinkingFrom)], -1
		case rest[0] == '{' && strings.HasPrefix(strings.TrimLeft(rest[1:], " \t\r\n"), `"`):
			if tried++; tried > maxObjects {
				return nil, errors.New("it holds too many JSON objects")
			}
			if candidate, length := decodeAnswer(rest); length > 0 {
				found = append(found, candidate)
				i += length - 1
			}
		}
	}
	if thinkingFrom >= 0 {
		found = found[:thinkingFrom]
	}
	return found, nil
}

// decodeAnswer is lenient about types, so that a clumsy veto is not lost.
func decodeAnswer(text string) (candidate answer, length int) {
	var fields struct{ Score, Deficiencies, Feedback any }
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.Decode(&fields) != nil || fields.Score == nil {
		return answer{}, 0
	}
	score, err := strconv.ParseFloat(fmt.Sprint(fields.Score), 64)
	if err != nil {
		score = math.NaN()
	}
	return answer{score, texts(fields.Deficiencies), strings.Join(texts(fields.Feedback), " ")}, int(decoder.InputOffset())
}

func texts(value any) []string {
	switch value := value.(type) {
	case nil:
		return nil
	case string:
		return []string{value}
	case []any:
		var all []string
		for _, item := range value {
			all = append(all, texts(item)...)
		}
		return all
	}
	encoded, _ := json.Marshal(value) // it was just decoded
	return []string{string(encoded)}
}
