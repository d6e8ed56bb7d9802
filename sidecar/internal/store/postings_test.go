package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheIndexAgreesWithAPlainListAcrossBatchesAndBlocks(t *testing.T) {
	store, random := openAt(t, scratchPath(t)), rand.New(rand.NewPCG(1, 2))
	// Around one in 16, a block turns from a list into a bitmap.
	oneIn := []int{1, 2, 15, 16, 17, 300, 5000}
	want, terms, count := map[string][]int{}, []string{"absent"}, 0
	for _, n := range oneIn {
		terms = append(terms, fmt.Sprint(n))
	}
	for _, size := range []int{0, 1, batchSize - 2, 1, 1, blockSize - batchSize - 2, 1, 700} {
		episodes := make([]IndexedEpisode, size)
		for i := range episodes {
			count++
			for _, n := range oneIn {
				if term := fmt.Sprint(n); random.IntN(n) == 0 {
					episodes[i].Terms, want[term] = append(episodes[i].Terms, term), append(want[term], count)
				}
			}
		}
		check(t, store.AddEpisodes(t.Context(), episodes))
		sets, newest, err := store.Matches(t.Context(), terms)
		check(t, err)
		for _, term := range terms {
			if got := slices.Collect(sets[term].All()); newest != count || !slices.Equal(got, want[term]) || sets[term].Count() != len(got) {
				t.Fatalf("%q among %d of %d: got %v, want %v", term, newest, count, got, want[term])
			}
		}
	}
}
