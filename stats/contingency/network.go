package contingency

import (
	"context"
	"errors"
	"math"
	"slices"

	"mkreport/stats/special"
	"mkreport/stats/work"
)

// Fisher's exact test for r×c tables meets in the middle.
//
// Given its margins, a table's probability falls as its cost Σ log t! rises, and
// the cost adds over columns. So cut the columns into two blocks. Once each row's
// sum is split between them, the blocks are independent, and the chance of a cost
// at least the observed comes from one pass over their two sorted lists of costs.
// A block's list is built likewise, a column at a time, and is shared by all
// orders of its row sums. Costs so high that any completion counts are lumped.

// The budget of the exact test.
const (
	networkSteps   = 3e9     // in all
	networkTotal   = 2e6     // the table's total, above which costs lose digits
	networkSplits  = 4e6     // ways to split the rows between the two halves
	networkList    = 3 << 20 // entries gathered for one list
	networkEntries = 6 << 20 // entries kept for reuse
	// networkLogFloor keeps all chances that matter within float64's range.
	networkLogFloor = -640
)

// What each part of the work costs, in steps.
const (
	splitSteps  = 8
	lookupSteps = 40
	entrySteps  = 16
	mergeSteps  = 3
)

var errTooLarge = errors.New("too large for an exact answer")

// cost is a logarithm in fixed point, so that equal products have equal costs
// in whatever order they are formed.
type cost = int64

// block is a set of columns.
type block struct {
	left, right *block // its two parts; nil for a single column
	total       int
	// least[x] is the lowest cost of a row with x counts in the block, and
	// outside[x] that of a row with x counts in the other columns.
	least, outside []cost

	lists          map[uint64]costList // by sorted row sums
	sums           []int               // scratch
	gathered, list []entry             // scratch
}

type network struct {
	ctx context.Context
	err error

	rows          []int
	logFactorials []cost
	unit          float64 // the logarithm that a cost of 1 stands for
	threshold     cost    // tables of this cost or more count
	negligible    float64 // a chance that cannot affect the answer

	steps, charged, kept int
	// splits and nodes count the ways to split the rows between the halves, in
	// all and up to order. They let one list's size predict the whole cost.
	splits, nodes int
	buckets       []int32 // scratch
}

// exactFisher returns the chance of a table no more probable than a, whose own
// log probability is given, or errTooLarge.
func exactFisher(ctx context.Context, a arranged, logProbability float64) (float64, error) {
	keys, lengths := 1.0, 2*len(a.columns)*slices.Max(a.rows)
	for _, row := range a.rows {
		keys *= float64(row + 1)
	}
	if a.total > networkTotal || keys > math.MaxUint64 || lengths > 4*networkEntries || logProbability < networkLogFloor {
		return 0, errTooLarge
	}
	n := &network{ctx: ctx, rows: a.rows, negligible: math.Exp(logProbability) * 1e-25, steps: 4 * lengths}
	n.unit = (1 + special.LogFactorial(a.total) + float64(a.total)) / (1 << 59)
	n.logFactorials = fixedLogFactorials(a.total, n.unit)
	root := n.plant(a)
	n.survey(root)
	var p float64
	pruned := n.eachSplit(root, n.rows, n.threshold, func(left, right []int, _ cost, chance float64) {
		l, r := n.listOf(root.left, left), n.listOf(root.right, right)
		if n.err == nil {
			tail, merged := l.tailWith(r, n.threshold)
			p += chance * tail
			n.spend(mergeSteps * merged)
		}
	})
	n.charge()
	return min(p+pruned, 1), n.err
}

// fixedLogFactorials returns log k! for k ≤ n. Only the logarithms of primes are
// rounded, so identities such as 6! = 3! 5! hold exactly.
func fixedLogFactorials(n int, unit float64) []cost {
	logs := make([]cost, n+1)
	for prime := 2; prime <= n; prime++ {
		if logs[prime] != 0 {
			continue
		}
		log := cost(math.Round(math.Log(float64(prime)) / unit))
		for power := prime; power <= n; power *= prime {
			for k := power; k <= n; k += power {
				logs[k] += log
			}
		}
	}
	for k := 1; k <= n; k++ {
		logs[k] += logs[k-1]
	}
	return logs
}

// plant deals the columns to two halves of like complexity, and sets the threshold.
//
// A count t in a column of sum c costs log t! − t log c. The second term is the
// same for all tables, and makes each row's own best spread over the columns
// proportional to their sums, so that Σ least is a close bound on a block's cost.
func (n *network) plant(a arranged) *block {
	longest := slices.Max(a.rows)
	var halves [2]*block
	var complexity [2]float64
	n.threshold = -cost(tieTolerance / n.unit)
	for j, total := range slices.Backward(a.columns) {
		column := &block{total: total, least: make([]cost, min(total, longest)+1)}
		logTotal := n.logFactorials[total] - n.logFactorials[total-1]
		for t := range column.least {
			column.least[t] = n.logFactorials[t] - cost(t)*logTotal
		}
		for _, row := range a.counts {
			n.threshold += column.least[row[j]]
		}
		side := 0
		if complexity[1] < complexity[0] {
			side = 1
		}
		complexity[side] += math.Log(float64(total + 1))
		if halves[side] != nil {
			column = join(column, halves[side], longest)
		}
		halves[side] = column
	}
	root := join(halves[0], halves[1], longest)
	root.surround([]cost{0}, longest)
	return root
}

func join(left, right *block, longest int) *block {
	return &block{
		left: left, right: right, total: left.total + right.total,
		least: cheapestShares(left.least, right.least, longest),
		lists: map[uint64]costList{},
	}
}

func (b *block) surround(outside []cost, longest int) {
	b.outside = outside
	if b.left == nil {
		return
	}
	for _, pair := range [][2]*block{{b.left, b.right}, {b.right, b.left}} {
		if part, other := pair[0], pair[1]; part.left != nil {
			part.surround(cheapestShares(outside, other.least, longest), longest)
		}
	}
}

// cheapestShares returns min over i + j = x of f[i] + g[j], for x ≤ longest.
// Both are convex, so each next unit goes where it costs least.
func cheapestShares(f, g []cost, longest int) []cost {
	least := make([]cost, min(len(f)+len(g)-2, longest)+1)
	i, j := 0, 0
	for x := 1; x < len(least); x++ {
		if j+1 == len(g) || i+1 < len(f) && f[i+1]+g[j] < f[i]+g[j+1] {
			i++
		} else {
			j++
		}
		least[x] = f[i] + g[j]
	}
	return least
}

// survey counts the splits at the middle, and gives up if there are too many.
func (n *network) survey(root *block) {
	if n.roughSplits(root) > 4*networkSplits {
		n.err = errTooLarge
		return
	}
	nodes := map[uint64]struct{}{}
	n.eachSplit(root, n.rows, n.threshold, func(left, _ []int, _ cost, _ float64) {
		nodes[n.key(root.left, left)] = struct{}{}
		n.spend(lookupSteps)
		if n.splits++; n.splits > networkSplits || len(nodes) > networkSplits/16 {
			n.err = errTooLarge
		}
	})
	n.nodes = len(nodes)
}

// roughSplits estimates from below what survey would count: the splits within
// the bound fill an ellipsoid, by the normal approximation, or all of a box.
func (n *network) roughSplits(root *block) float64 {
	slack, share := n.threshold, float64(root.left.total)/float64(root.total)
	for _, row := range n.rows {
		slack -= root.least[row]
	}
	ellipsoid, box, dimensions := 0.0, 0.0, 0.0
	for _, row := range n.rows[:len(n.rows)-1] {
		if row > symmetricUpTo {
			ellipsoid += math.Log(2*math.Pi*float64(max(slack, 0))*n.unit*float64(row)*share*(1-share)) / 2
			box += math.Log(float64(row) * min(share, 1-share))
			dimensions++
		}
	}
	return math.Exp(min(box, ellipsoid-special.LogGamma(dimensions/2+1))) / math.Sqrt(float64(len(n.rows)))
}

// key sorts sums into b.sums and numbers them. The i-th smallest is at most the
// i-th smallest row sum of the table.
func (n *network) key(b *block, sums []int) uint64 {
	b.sums = append(b.sums[:0], sums...)
	slices.Sort(b.sums)
	var key uint64
	for i, s := range b.sums {
		key = key*uint64(n.rows[i]+1) + uint64(s)
	}
	return key
}

// listOf returns the law of b's cost, given its row sums. The list is good until
// the next call for b.
func (n *network) listOf(b *block, sums []int) costList {
	if b.left == nil {
		b.list = append(b.list[:0], entry{b.leastCost(sums), 1}, entry{beyond, 0})
		return b.list
	}
	n.spend(lookupSteps)
	key := n.key(b, sums)
	if list, ok := b.lists[key]; ok {
		return list
	}
	list := n.build(b)
	// The first lists are the longest. On average they are some 8 times shorter.
	if (len(b.gathered)*entrySteps*n.nodes+len(list)*mergeSteps*n.splits)/8 > networkSteps {
		n.err = errTooLarge
	}
	if size := len(list) + 4; n.kept+size <= networkEntries {
		n.kept += size
		list = slices.Clone(list)
		b.lists[key] = list
	}
	return list
}

func (b *block) leastCost(sums []int) cost {
	var least cost
	for _, s := range sums {
		least += b.least[s]
	}
	return least
}

// build makes the list for the row sums in b.sums.
func (n *network) build(b *block) costList {
	// The rest of the table is cheapest with the row sums paired in order.
	limit := n.threshold
	for i, s := range b.sums {
		limit -= b.outside[n.rows[i]-s]
	}
	b.gathered = b.gathered[:0]
	var lumped float64
	pruned := n.eachSplit(b, b.sums, limit, func(column, rest []int, bound cost, chance float64) {
		if b.right.left == nil {
			b.gathered = append(b.gathered, entry{bound, chance})
		} else {
			shift, list := b.left.leastCost(column), n.listOf(b.right, rest)
			k := 0
			for ; list[k].cost+shift < limit; k++ {
				b.gathered = append(b.gathered, entry{list[k].cost + shift, chance * (list[k].chance - list[k+1].chance)})
			}
			lumped += chance * list[k].chance
		}
		if len(b.gathered) > networkList {
			n.err = errTooLarge
		}
	})
	if n.err != nil {
		return costList{{beyond, 0}}
	}
	n.spend(entrySteps * len(b.gathered))
	return n.sortGathered(b, lumped+pruned)
}

// spend counts steps, and sets n.err once the work must stop.
func (n *network) spend(steps int) {
	if n.steps += steps; n.steps-n.charged > 1e6 {
		n.charge()
	}
}

func (n *network) charge() {
	if n.err == nil {
		n.err = work.Spend(n.ctx, float64(n.steps-n.charged))
	}
	if n.charged = n.steps; n.err == nil && n.steps > networkSteps {
		n.err = errTooLarge
	}
}
