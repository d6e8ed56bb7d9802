package store

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// The search index keeps, for each term, the set of episodes that have it. A
// common term then costs a few bitmaps to read, where SQLite's full-text ranking
// visits every match. The newest episodes wait in fresh_terms and join the sets
// a batch at a time, so that ending a loop writes one row and not one for each term.
const (
	batchSize = 128
	// blockSize is how many ids one row of postings covers. The row is a bitmap of
	// blockBytes, or a list of 16-bit offsets while that is shorter.
	blockSize  = 4096
	blockBytes = blockSize / 8
)

// EpisodeSet has a bit for each episode id.
type EpisodeSet []uint64

func (s EpisodeSet) add(id int) { s[id/64] |= 1 << (id % 64) }

// Has reports whether the set has an episode.
func (s EpisodeSet) Has(id int) bool { return id/64 < len(s) && s[id/64]>>(id%64)&1 == 1 }

// Count is the size of the set.
func (s EpisodeSet) Count() (count int) {
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// All lists the ids, oldest first.
func (s EpisodeSet) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (s EpisodeSet) addBlock(block int, encoded []byte) {
	if len(encoded) == blockBytes {
		for i := range blockSize / 64 {
			s[block*blockSize/64+i] |= binary.LittleEndian.Uint64(encoded[8*i:])
		}
		return
	}
	for offset := range slices.Chunk(encoded, 2) {
		s.add(block*blockSize + int(binary.LittleEndian.Uint16(offset)))
	}
}

func (s EpisodeSet) encodeBlock() (encoded []byte) {
	if 2*s.Count() >= blockBytes {
		encoded, _ = binary.Append(nil, binary.LittleEndian, []uint64(s)) // it takes any slice of numbers
		return encoded
	}
	for offset := range s.All() {
		encoded = binary.LittleEndian.AppendUint16(encoded, uint16(offset))
	}
	return encoded
}

// posting is a row of postings.
type posting struct {
	term     string
	block    int
	episodes []byte
}

func postingFields(p *posting) []any { return []any{&p.term, &p.block, &p.episodes} }

// Matches returns the set of each term that any episode has, and the newest id.
func (s *Store) Matches(ctx context.Context, terms []string) (sets map[string]EpisodeSet, newest int, err error) {
	// One statement, so that both tables are read as of one commit.
	rows, err := list(ctx, s.reads, postingFields,
		`SELECT '', (SELECT coalesce(max(id), 0) FROM episodes), group_concat(terms, '') FROM fresh_terms
		UNION ALL SELECT term, block, episodes FROM json_each(?) CROSS JOIN postings ON term = value`, asJSON(&terms))
	if err != nil {
		return nil, 0, err
	}
	sets, newest = map[string]EpisodeSet{}, rows[0].block
	setOf := func(term string) EpisodeSet {
		if sets[term] == nil {
			sets[term] = make(EpisodeSet, (newest/blockSize+1)*blockSize/64)
		}
		return sets[term]
	}
	for _, row := range rows[1:] {
		setOf(row.term).addBlock(row.block, row.episodes)
	}
	fresh := string(rows[0].episodes)
	for _, term := range terms {
		word := " " + term + " "
		for _, rest, found := strings.Cut(fresh, word); found; _, rest, found = strings.Cut(rest, word) {
			line, _, _ := strings.Cut(rest, "\n")
			setOf(term).add(freshID(line))
		}
	}
	return sets, newest, nil
}

// freshLine has a space on both sides of every term, and ends in the episode's id.
func freshLine(id int, terms []string) string {
	return fmt.Sprintf(" %s %d\n", strings.Join(terms, " "), id)
}

func freshID(line string) int {
	id, _ := strconv.Atoi(strings.TrimSpace(line[strings.LastIndexByte(line, ' ')+1:])) // freshLine wrote it
	return id
}

func index(ctx context.Context, tx reusingTx, id int, terms []string) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO fresh_terms VALUES (?, ?)`, id, freshLine(id, terms))
	// Batches end where blocks do, so a batch lies in one block.
	if err != nil || (id+1)%batchSize != 0 {
		return err
	}
	return mergeFresh(ctx, tx, id/blockSize)
}

func mergeFresh(ctx context.Context, tx reusingTx, block int) error {
	lines, err := list(ctx, tx, plainColumn[string], `DELETE FROM fresh_terms RETURNING terms`)
	if err != nil {
		return err
	}
	sets := blockSets{}
	for _, line := range lines {
		fields := strings.Fields(line)
		for _, term := range fields[:len(fields)-1] {
			sets.of(term).add(freshID(line) % blockSize)
		}
	}
	terms := slices.Sorted(maps.Keys(sets))
	earlier, err := list(ctx, tx, postingFields,
		`SELECT term, block, episodes FROM json_each(?) CROSS JOIN postings ON term = value AND block = ?`, asJSON(&terms), block)
	if err != nil {
		return err
	}
	for _, row := range earlier {
		sets[row.term].addBlock(0, row.episodes)
	}
	return sets.put(ctx, tx, block)
}

// reindex replaces the terms of episodes, by id.
func reindex(ctx context.Context, tx reusingTx, terms map[int][]string) error {
	blocks := map[int]blockSets{}
	for id := range terms {
		if blocks[id/blockSize] == nil {
			blocks[id/blockSize] = blockSets{}
		}
		for _, term := range terms[id] {
			blocks[id/blockSize].of(term).add(id % blockSize)
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM fresh_terms WHERE episode = ?`, id); err != nil {
			return err
		}
	}
	for block, sets := range blocks {
		earlier, err := list(ctx, tx, postingFields, `DELETE FROM postings WHERE block = ? RETURNING term, block, episodes`, block)
		if err != nil {
			return err
		}
		for _, row := range earlier {
			had := make(EpisodeSet, blockSize/64)
			had.addBlock(0, row.episodes)
			for offset := range had.All() {
				if _, replaced := terms[block*blockSize+offset]; !replaced {
					sets.of(row.term).add(offset)
				}
			}
		}
		if err := sets.put(ctx, tx, block); err != nil {
			return err
		}
	}
	return nil
}

// blockSets has the offsets of each term in one block.
type blockSets map[string]EpisodeSet

func (b blockSets) of(term string) EpisodeSet {
	if b[term] == nil {
		b[term] = make(EpisodeSet, blockSize/64)
	}
	return b[term]
}

func (b blockSets) put(ctx context.Context, tx reusingTx, block int) error {
	terms := slices.Sorted(maps.Keys(b))
	put, err := tx.PrepareContext(ctx, `INSERT OR REPLACE INTO postings VALUES (?, ?, ?)`) // closed with the transaction
	for i := 0; err == nil && i < len(terms); i++ {
		_, err = put.ExecContext(ctx, terms[i], block, b[terms[i]].encodeBlock())
	}
	return err
}
