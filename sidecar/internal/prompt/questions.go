package prompt

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	schema "loopllm/shared-schema"
	"loopllm/sidecar/internal/gauge"
	"loopllm/sidecar/internal/store"
	"loopllm/sidecar/internal/workspace"
)

const (
	defaultListed, defaultAsked = 5, 3
	// loopPatience is how long after a session a loop may end and still be taken for its task.
	loopPatience = 24 * time.Hour
)

// QuestionEffects says how loops went after each type of question, up to the loop that ended last.
func QuestionEffects(ctx context.Context, db *store.Store) ([]schema.QuestionEffect, error) {
	if err := db.SettleElicitations(ctx, loopPatience); err != nil {
		return nil, err
	}
	effects, err := db.QuestionEffects(ctx)
	for i := range effects {
		effects[i].Effectiveness = gauge.Effectiveness(effects[i])
	}
	return append([]schema.QuestionEffect{}, effects...), err
}

// Questions draws the most useful of the questions that a prompt leaves open. If most is nil, it is 5.
func Questions(ctx context.Context, ws *workspace.Workspace, text string, most *int) ([]schema.OpenQuestion, error) {
	scored, err := Score(ctx, ws, text)
	if err != nil {
		return nil, err
	}
	return draw(ctx, ws.Store, scored.Questions, most, defaultListed)
}

func draw(ctx context.Context, db *store.Store, open []schema.OpenQuestion, most *int, usual int) ([]schema.OpenQuestion, error) {
	if most == nil {
		most = &usual
	} else if *most < 0 {
		return nil, errors.New("max_questions cannot be negative")
	}
	dice, err := newDice()
	if err != nil {
		return nil, err
	}
	effects, err := QuestionEffects(ctx, db)
	return gauge.Pick(open, effects, *most, dice), err
}

// newDice repeats its draws if LOOPLLM_SEED is set.
func newDice() (*rand.Rand, error) {
	seed := rand.Uint64()
	if given := os.Getenv("LOOPLLM_SEED"); given != "" {
		var err error
		if seed, err = strconv.ParseUint(given, 10, 64); err != nil {
			return nil, fmt.Errorf("LOOPLLM_SEED must be a whole number, not %q", given)
		}
	}
	return rand.New(rand.NewPCG(seed, 0)), nil
}
