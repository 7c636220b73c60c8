package trace

// sparse is a map with small whole keys, which is quick to clear.
type sparse[V any] struct {
	places []int32 // one more than each key's place among the values
	keys   []int32
	values []V
}

func newSparse[V any](keys int) sparse[V] { return sparse[V]{places: make([]int32, keys)} }

// find returns the value of a key, or nil.
func (s *sparse[V]) find(key int32) *V {
	if s.places[key] == 0 {
		return nil
	}
	return &s.values[s.places[key]-1]
}

// at returns the value of a key, which it adds if need be.
func (s *sparse[V]) at(key int32) *V {
	if s.places[key] == 0 {
		var zero V
		s.keys, s.values, s.places[key] = append(s.keys, key), append(s.values, zero), int32(len(s.keys)+1)
	}
	return s.find(key)
}

// cached returns the value of a key, which it computes the first time.
func (s *sparse[V]) cached(key int32, compute func() V) V {
	if s.places[key] == 0 {
		value := compute()
		*s.at(key) = value
	}
	return *s.find(key)
}

func (s *sparse[V]) clear() {
	for _, key := range s.keys {
		s.places[key] = 0
	}
	s.keys, s.values = s.keys[:0], s.values[:0]
}
