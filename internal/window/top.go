package window

import (
	"math"

	"github.com/prism/prism/internal/group"
	"github.com/prism/prism/internal/order"
)

// Leaders lists, in their own order, the rows that come no later by a key than the row at
// place top of their group. It returns nil if that would hardly be fewer than all.
func Leaders(groups group.Groups, key order.Key, top int) []int32 {
	if float64(groups.Len())*float64(top) > float64(len(key)/4) || len(key) == 0 {
		return nil
	}
	// Each group keeps its least keys in a heap, with the greatest of them first.
	heaps := make([]uint64, groups.Len()*top)
	for i := range heaps {
		heaps[i] = math.MaxUint64
	}
	for row, id := range groups.IDs {
		if heap := heaps[int(id)*top:]; key[row] < heap[0] {
			replaceGreatest(heap[:top], key[row])
		}
	}
	var rows []int32
	for row, id := range groups.IDs {
		if key[row] <= heaps[int(id)*top] {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

func replaceGreatest(heap []uint64, x uint64) {
	at := 0
	for child := 1; child < len(heap); at, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1] > heap[child] {
			child++
		}
		if heap[child] <= x {
			break
		}
		heap[at] = heap[child]
	}
	heap[at] = x
}
