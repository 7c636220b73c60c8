// Package dictionary numbers distinct texts, such as the cells of a column.
//
// It is a small hash table without pointers, which all cores share. It is asked a
// [Batch] at a time, so that they seldom wait for its lock.
package dictionary

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"strings"
	"sync"

	"mkreport/internal/base/memory"
)

// Dictionary numbers texts from 1, as they are added. It is safe for concurrent use.
type Dictionary struct {
	most int
	salt uint64

	mutex sync.RWMutex
	known []key
	long  [][]byte // the texts that their keys do not hold
	spare []byte   // memory for more of those
	// A slot is 0 if it is free. Else it has a number in the bits of mask, and part of a hash in the rest.
	slots []uint32
	mask  uint32
}

// New returns an empty dictionary. most is a guess at its largest size, which guides how it grows.
func New(most int) *Dictionary {
	return &Dictionary{most: most, salt: maphash.String(seed, "salt"), slots: make([]uint32, 1)}
}

// Len returns the number of texts.
func (d *Dictionary) Len() int {
	d.mutex.RLock()
	defer d.mutex.RUnlock()
	return len(d.known)
}

// Texts lists the texts in the order of their numbers.
func (d *Dictionary) Texts() []string {
	d.mutex.RLock()
	defer d.mutex.RUnlock()
	size := 0
	for _, k := range d.known {
		size += int(k.length)
	}
	var all strings.Builder
	all.Grow(size)
	list := memory.Make[string](len(d.known))
	for i, k := range d.known {
		if k.length > short {
			all.Write(d.long[k.place])
		} else {
			all.Write(binary.LittleEndian.AppendUint64(make([]byte, 0, short), k.bits)[:k.length])
		}
		list[i] = all.String()[all.Len()-int(k.length):]
	}
	return list
}

// Find sets numbers[row] for each row of the batch, to 0 if its text is unknown. It empties the batch.
func (d *Dictionary) Find(b *Batch, numbers []int32) {
	d.find(b, numbers)
	b.reset()
}

// Add is [Dictionary.Find], but gives a number to each text that has none.
func (d *Dictionary) Add(b *Batch, numbers []int32) {
	defer b.reset()
	if d.find(b, numbers) {
		return
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	var text []byte
	rest := b.long
	for _, k := range b.keys {
		text, rest = k.cut(rest)
		if numbers[k.place] != 0 {
			continue
		}
		if len(d.known) == cap(d.known) {
			d.grow()
		}
		slot, tag := d.slotOf(k, text)
		if *slot == 0 {
			d.known = append(d.known, key{k.bits, k.length, int32(len(d.long))})
			*slot = tag | uint32(len(d.known))
			d.keep(text, rest)
		}
		numbers[k.place] = int32(*slot & d.mask)
	}
}

// keep copies a text that its key does not hold. At most the rest of its batch will follow soon.
func (d *Dictionary) keep(text, rest []byte) {
	if text == nil {
		return
	}
	if len(d.spare) < len(text) {
		d.spare = make([]byte, len(text)+len(rest))
	}
	if len(d.long) == cap(d.long) {
		d.long = append(memory.Make[[]byte](cap(d.known))[:0], d.long...)
	}
	d.long, d.spare = append(d.long, append(d.spare[:0], text...)), d.spare[len(text):]
}

// find looks a batch up, and reports whether all its texts are known.
func (d *Dictionary) find(b *Batch, numbers []int32) (all bool) {
	const manyTexts, manySlots = 1 << 13, 1 << 18 // for the processor's nearest caches
	d.mutex.RLock()
	defer d.mutex.RUnlock()
	if len(d.slots) > manySlots {
		for _, k := range b.keys { // with no branch to wait for, many slots are fetched at once
			at, _ := d.home(k)
			numbers[k.place] = int32(d.slots[at])
		}
	}
	var text []byte
	var number int32
	all, rest, large := true, b.long, len(d.known) >= manyTexts
	for _, k := range b.keys {
		if k.length <= short && !large {
			// A few short labels are nearly always in their first slot, and a call would double the time.
			at, _ := d.home(k)
			if number = int32(d.slots[at] & d.mask); number != 0 && d.matches(d.known[number-1], k, nil) {
				numbers[k.place] = number
				continue
			}
		}
		text, rest = k.cut(rest)
		// The subjects of a study tend to recur in one order, and a guess spares a wait for memory.
		if large && int(number) < len(d.known) && d.matches(d.known[number], k, text) {
			number++
		} else {
			slot, _ := d.slotOf(k, text)
			number = int32(*slot & d.mask)
		}
		numbers[k.place], all = number, all && number != 0
	}
	return all
}

func (d *Dictionary) matches(known, k key, text []byte) bool {
	return known.bits == k.bits && known.length == k.length && (text == nil || bytes.Equal(d.long[known.place], text))
}

// home returns the first slot in which to look for a key, and the part of its hash that a slot keeps.
func (d *Dictionary) home(k key) (slot int, tag uint32) {
	const golden = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(k.bits^d.salt, golden)
	at, rest := bits.Mul64((high^low)*golden, uint64(len(d.slots)))
	return int(at), uint32(rest>>32) &^ d.mask
}

// slotOf returns the slot that holds a text, or else the free one where it belongs.
func (d *Dictionary) slotOf(k key, text []byte) (slot *uint32, tag uint32) {
	at, tag := d.home(k)
	for ; ; at = d.after(at) {
		if s := d.slots[at]; s == 0 || s&^d.mask == tag && d.matches(d.known[s&d.mask-1], k, text) {
			return &d.slots[at], tag
		}
	}
}

func (d *Dictionary) after(slot int) int {
	if slot+1 == len(d.slots) {
		return 0
	}
	return slot + 1
}

// grow makes room for more texts, in few steps since each copies all that is known.
// At least half of the slots stay free.
func (d *Dictionary) grow() {
	const factor, fewestSlots = 8, 256 // with which a few categories seldom collide
	known := len(d.known) + 1
	room := max(known+known/4, d.most)
	for room > factor*known {
		room = (room + factor - 1) / factor
	}
	d.known = append(memory.Make[key](room)[:0], d.known...)
	d.slots, d.mask = memory.Make[uint32](max(2*room, fewestSlots)), 1<<bits.Len(uint(room))-1
	for i, k := range d.known {
		at, tag := d.home(k)
		for d.slots[at] != 0 {
			at = d.after(at)
		}
		d.slots[at] = tag | uint32(i+1)
	}
}
