package calc

import (
	"maps"
	"slices"
	"sync"

	"mkreport/stats/result"
)

// joined keeps the labels that concat makes of private cells for a method.
// No dataset holds them, so they could not otherwise be kept private.
type joined struct {
	mutex sync.Mutex
	rows  map[string]int // the most that each has covered
}

func (j *joined) add(column *result.Column) {
	words := column.Words()
	counts := make([]int, len(words))
	for _, code := range column.Codes() {
		if code >= 0 {
			counts[code]++
		}
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.rows == nil {
		j.rows = map[string]int{}
	}
	for code, word := range words {
		j.rows[word] = max(j.rows[word], counts[code])
	}
}

// JoinedLabels returns a table of the labels that concat has made of private
// cells. Each stands once for each row that it covered, but no more than most times.
func (m *Memory) JoinedLabels(most int) *result.Table {
	m.joined.mutex.Lock()
	defer m.joined.mutex.Unlock()
	var cells []string
	for _, label := range slices.Sorted(maps.Keys(m.joined.rows)) {
		for range min(m.joined.rows[label], most) {
			cells = append(cells, label)
		}
	}
	return result.NewTable(result.Texts("label", cells))
}
