package cli

import (
	"fmt"
	"path/filepath"
	"strconv"

	"loopllm/sidecar/internal/llm"
)

// offerCritic asks once, with no as the default.
func (p *person) offerCritic(home string) error {
	offers := llm.Offers(p.ctx, home)
	if len(offers) == 0 {
		return nil
	}
	s := p.screen
	s.printf("\nNo critic is set. A critic is a model that reads each passing change, and can veto one that cheats.\n")
	s.printf("It is sent the diff, and an agent CLI bills its own account. This machine has:\n")
	for i, offer := range offers {
		s.printf("  %d  %s  %s\n", i+1, inline(offer.Title), s.paint(dim, offer.Caveat))
	}
	question := "Use it as the critic, in every project? [y/N]"
	if len(offers) > 1 {
		question = fmt.Sprintf("Use one as the critic, in every project? [1-%d/N]", len(offers))
	}
	answer, _, err := p.ask(question)
	number, _ := strconv.Atoi(answer)
	if isYes(answer) {
		number = 1
	}
	config := inline(filepath.Join(home, "config.yml"))
	if err != nil {
		return err
	} else if number < 1 || number > len(offers) {
		s.printf("No critic. To stop this question, set critic.provider to none in %s.\n", config)
		return nil
	}
	if err := offers[number-1].Accept(home); err != nil {
		return err
	}
	s.printf("The critic is now %s, as saved in %s.\n", inline(offers[number-1].Title), config)
	return nil
}
